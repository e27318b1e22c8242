package dev.weir.internal.operator.over;

import dev.weir.internal.operator.Batch;
import dev.weir.internal.operator.Edge;
import dev.weir.internal.operator.Load;
import dev.weir.internal.operator.MadeRows;
import dev.weir.internal.operator.Operator;
import dev.weir.internal.operator.Outlet;
import dev.weir.internal.operator.Scan;
import dev.weir.internal.operator.held.HeldClock;
import dev.weir.internal.operator.held.HeldInput;
import dev.weir.internal.operator.held.RowStore;
import dev.weir.internal.plan.Node;
import dev.weir.internal.plan.OverPlan;
import dev.weir.internal.state.MemoryBudget;
import dev.weir.internal.state.Section;
import dev.weir.internal.time.Clock;
import dev.weir.internal.value.Times;
import dev.weir.internal.value.Vector;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What both kinds of OVER share. Rows are held until the watermark of one time column lets them go, and are then given
 * with a column added for each function. An event behind its own stream's watermark is late.
 */
public abstract sealed class OverOperator extends Operator implements Edge, Section permits RunningOver, RankingOver {
    static final int CAPACITY = 512;

    /** A stored column that is read on output, and the vector into which it is gathered. */
    private record Shown(RowStore.Column column, Vector values) {}

    final OverPlan plan;
    final HeldInput input;
    final MemoryBudget budget;

    /** The time of each lane of the input. */
    final long[] times;

    /** The row of each lane of the output. */
    final int[] giving = new int[CAPACITY];

    final Vector[] results;
    final Batch output;

    private final Outlet outlet;
    private final MadeRows origin;
    private final Clock inputClock;
    private final int[] added;
    private final List<Node> computed = new ArrayList<>();
    private final List<Shown> shown = new ArrayList<>();
    private final Map<Integer, HeldClock> clockOfColumn = new HashMap<>();
    private HeldClock[] clocks = new HeldClock[0];
    private long watermark = Times.MINUS_INFINITY;
    private long lateEvents;

    /** The watermark up to which all rows have been passed on. */
    private long published = Times.MINUS_INFINITY;

    /**
     * What a step is built from.
     *
     * @param name what a reject calls its rows
     * @param guarded whether a later step has a condition that can spare a bad value
     */
    public record Parts(OverPlan plan, Edge input, String name, boolean guarded, Outlet outlet, MemoryBudget budget) {}

    OverOperator(Parts parts) {
        plan = parts.plan;
        outlet = parts.outlet;
        budget = parts.budget;
        input = new HeldInput(
                parts.input,
                plan.input().traits().fields(plan.columnNames()),
                plan.time(),
                plan.zone(),
                parts.guarded,
                outlet,
                budget);
        times = input.filter.needTime(null).values;
        inputClock = parts.input.clock(plan.time(), plan.zone());
        added = new int[input.capacity()];
        results = plan.functions().stream()
                .map(over -> new Vector(over.type(), CAPACITY))
                .toArray(Vector[]::new);
        Stream.of(results).forEach(Vector::reset);
        origin = new MadeRows(parts.name);
        output = new Batch(new Vector[0], CAPACITY, origin);
    }

    public static OverOperator of(Parts parts) {
        OverOperator step = parts.plan.running() ? new RunningOver(parts) : new RankingOver(parts);
        return step.input.filter.feed(step);
    }

    /** Takes the rows at some places of a batch's selection, which are stored already. */
    abstract void hold(Batch batch, int from, int to, int[] rowsByPlace);

    /** Gives the rows that this watermark lets go. */
    abstract void reach(long reached);

    /** Frees what the clocks, which have just moved, show to be useless. */
    abstract void sweep(long reached);

    /** Makes room for this many partitions, but not for their rows. */
    public abstract void sizeFor(int count);

    /** The partitions that have state. */
    public abstract int keyCount();

    public final Load load() {
        return new Load(keyCount(), 0, input.rows.size(), lateEvents, watermark);
    }

    /** Keeps an expression's value with each row. It must not be bad where the guard is true, or there is none. */
    final RowStore.Column keep(Node node, @Nullable Vector guard) {
        Vector values = input.filter.need(List.of(node), guard)[0];
        if (node instanceof Node.Field field) {
            return input.carryUnjudged(field.index());
        }
        if (!computed.contains(node)) {
            computed.add(node);
        }
        return input.rows.carry(input.width() + computed.indexOf(node), node.toString(), () -> values);
    }

    /** The vector that holds a kept column in the lanes of the output. */
    final Vector show(RowStore.Column column) {
        for (Shown earlier : shown) {
            if (earlier.column.equals(column)) {
                return earlier.values;
            }
        }
        Vector values = new Vector(column.input().type, CAPACITY);
        shown.add(new Shown(column, values));
        if (column.index() < input.width()) {
            origin.show(column.name(), values);
        }
        return values;
    }

    @Override
    public final void push(Batch batch) {
        for (int from = 0; from < batch.count; ) {
            int late = batch.origin instanceof Scan scan ? scan.firstLate(batch.lanes, from, batch.count) : batch.count;
            if (late > from) {
                input.rows.add(batch, from, late, added);
                for (int place = from; clocks.length > 0 && place < late; place++) {
                    noteHeld(added[place]);
                }
                hold(batch, from, late, added);
            }
            if (late < batch.count) {
                // Give the rows of earlier events first, so that rows and rejects keep their order.
                advance(batch.watermarks.before(batch.lanes[late]));
                lateEvents++;
                ((Scan) batch.origin).rejectAsLate(batch.lanes[late], outlet);
            }
            from = late + 1;
        }
        reach(watermark);
        // A top N drops rows while the watermark stands still. A restart would see that they are gone, so the later
        // steps must too.
        if (publishClocks()) {
            next.advance(Times.MINUS_INFINITY);
        }
    }

    /** Returns whether any has moved. */
    private boolean publishClocks() {
        boolean moved = false;
        for (HeldClock held : clocks) {
            moved |= held.publish();
        }
        return moved;
    }

    @Override
    public final void advance(long ofRows) {
        watermark = Math.max(watermark, inputClock.at(ofRows));
        reach(watermark);
        published = watermark;
        for (HeldClock held : clocks) {
            held.advance(ofRows);
        }
        publishClocks();
        sweep(watermark);
        // The argument is ignored: later steps read each time column's watermark from its Clock.
        next.advance(Times.MINUS_INFINITY);
    }

    @Override
    public final void end(long greatestTime) {
        reach(Times.PLUS_INFINITY);
        sweep(Times.PLUS_INFINITY);
        next.end(greatestTime);
    }

    /** The last time that a watermark has passed. Nothing comes after plus infinity. */
    static long passedBy(long reached) {
        return reached == Times.PLUS_INFINITY ? reached : Times.minus(reached, 1);
    }

    final void noteHeld(int row) {
        for (HeldClock held : clocks) {
            held.hold(row);
        }
    }

    final void free(int row) {
        for (HeldClock held : clocks) {
            held.release(row);
        }
        input.rows.free(row);
    }

    /** Shows the first rows of {@link #giving} in the lanes of the output. */
    final void gather(int count) {
        for (int i = 0; i < shown.size(); i++) {
            input.rows.gather(shown.get(i).column, giving, count, shown.get(i).values);
        }
    }

    /** Passes on the rows that were gathered, whose results are set, and frees them. */
    final void give(int count) {
        next.push(output.fill(count));
        for (int lane = 0; lane < count; lane++) {
            free(giving[lane]);
        }
        for (Vector result : results) {
            result.reset();
        }
    }

    @Override
    public final Batch batch() {
        return output;
    }

    @Override
    public final Vector column(int index) {
        return index < input.width() ? show(input.carry(index)) : results[index - input.width()];
    }

    @Override
    public final Clock clock(int column) {
        if (plan.time() instanceof Node.Field own && own.index() == column) {
            return any -> published;
        }
        HeldClock clock = clockOfColumn.computeIfAbsent(column, input::newClock);
        clocks = clockOfColumn.values().toArray(HeldClock[]::new);
        return clock;
    }
}
