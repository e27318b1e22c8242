package dev.weir.internal.operator.filter;

import dev.weir.internal.expr.Program;
import dev.weir.internal.expr.Selection;
import dev.weir.internal.failure.UserCodeFailure;
import dev.weir.internal.operator.Batch;
import dev.weir.internal.operator.Edge;
import dev.weir.internal.operator.Operator;
import dev.weir.internal.operator.Origin;
import dev.weir.internal.operator.Outlet;
import dev.weir.internal.operator.Verdict;
import dev.weir.internal.plan.Node;
import dev.weir.internal.value.Vector;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Computes a step's expressions over each event or row, and applies WHERE. An event that passes WHERE but lacks a
 * needed time, or has a bad value that is needed, is rejected. The operators after this one declare what they
 * {@link #need} when they are built.
 */
public final class Filter extends Operator {
    /** A value that must not be bad, where its guard is true or it has none. */
    private record Need(Node node, Vector values, @Nullable Vector guard) {
        boolean failsAt(int lane) {
            return values.states[lane] == Vector.BAD && (guard == null || guard.isTrue(lane));
        }
    }

    /** All lanes of the current record that were selected, even if they were passed on in several pushes. */
    public final Batch taken;

    private final Outlet outlet;
    private final Program program;
    private final Node time;
    private final Vector times;
    private final @Nullable Need where;
    /** The events on which a user's function outside WHERE may run. */
    private final Selection accepted;

    private final List<Need> needs = new ArrayList<>();
    /** The conditions under which an event must have a time. A null entry means always. */
    private final List<@Nullable Vector> timeNeeds = new ArrayList<>();

    private final IntFunction<String> badValue = this::explainBadValue;
    private final int[] takenLanes;
    private final int[] stretchLanes;
    private Batch out;
    private Origin origin;

    /** {@code time} is what {@link #needTime} gives. */
    public Filter(Edge input, @Nullable Node condition, Node time, ZoneId zone, Outlet outlet) {
        this.outlet = outlet;
        this.time = time;
        Batch events = input.batch();
        origin = events.origin;
        program = new Program(input::column, events.capacity(), zone);
        times = program.add(time);
        Selection wellFormed = program.all().where(lane -> origin.verdict(lane) == Verdict.TAKEN);
        where = condition == null ? null : new Need(condition, program.addCondition(condition, wellFormed), null);
        accepted = wellFormed.where(this::isAccepted);
        takenLanes = new int[events.capacity()];
        stretchLanes = new int[events.capacity()];
        taken = new Batch(events.columns, events);
        out = new Batch(events.columns, events);
    }

    /** The batch that it pushes. */
    public Batch output() {
        return out;
    }

    /** Makes these the columns of its output, in place of the stream's. */
    public void project(List<Node> columns) {
        out = new Batch(need(columns), taken);
    }

    /** The vectors of some expressions, which every selected event must have. */
    public Vector[] need(List<Node> nodes) {
        return need(nodes, null);
    }

    /** The same, but only where a guard is true, if there is one. */
    public Vector[] need(List<Node> nodes, @Nullable Vector guard) {
        Vector[] vectors = new Vector[nodes.size()];
        Selection lanes = guard == null ? accepted : accepted.where(guard::isTrue);
        for (int i = 0; i < vectors.length; i++) {
            vectors[i] = program.add(nodes.get(i), lanes);
            needs.add(new Need(nodes.get(i), vectors[i], guard));
        }
        return vectors;
    }

    /** The vector of an aggregate's FILTER, which can then guard other needs. */
    public Vector needCondition(Node condition) {
        Vector values = program.addCondition(condition, accepted);
        needs.add(new Need(condition, values, null));
        return values;
    }

    /** The events' times, which must be there. */
    public Vector needTime(@Nullable Vector guard) {
        timeNeeds.add(guard);
        return need(List.of(time), guard)[0];
    }

    /** The vector of an expression that only a later step needs. A bad value in it rejects nothing here. */
    public Vector compute(Node node) {
        return program.add(node, accepted);
    }

    private boolean isAccepted(int lane) {
        return (where == null || where.values.isTrue(lane)) && (times.isPresent(lane) || !timeNeeds.contains(null));
    }

    @Override
    public void push(Batch batch) {
        origin = batch.origin;
        try {
            if (batch.count > 0) {
                program.run(batch.size, batch.lanes, batch.count);
                select(batch);
            }
        } catch (UserCodeFailure e) {
            throw e.lane == UserCodeFailure.NO_LANE ? e : e.on(batch.origin.subject(e.lane));
        }
    }

    private void select(Batch batch) {
        if (!canRejectNone(batch.size)) {
            pushAroundRejects(batch);
        } else if (where == null || isAllTrue(where.values, batch.size)) {
            pass(taken.select(batch, batch.lanes, batch.count));
        } else {
            pass(taken.select(batch, takenLanes, selectTrue(where.values, batch)));
        }
    }

    private void pass(Batch selected) {
        if (selected.count > 0) {
            next.push(out.select(selected, selected.lanes, selected.count));
        }
    }

    private boolean canRejectNone(int size) {
        if (!origin.isSound()
                || (!times.dense && !timeNeeds.isEmpty())
                || (where != null && hasBad(where.values, size))) {
            return false;
        }
        for (int i = 0; i < needs.size(); i++) {
            if (hasBad(needs.get(i).values, size)) {
                return false;
            }
        }
        return true;
    }

    private static boolean hasBad(Vector vector, int size) {
        int seen = 0;
        for (int lane = 0; !vector.dense && lane < size; lane++) {
            seen |= vector.states[lane];
        }
        return (seen & Vector.BAD) != 0;
    }

    private static boolean isAllTrue(Vector condition, int size) {
        long[] values = condition.values;
        long all = condition.dense ? values[0] : 0;
        if (all == 0) {
            return false;
        }
        for (int lane = 0; lane < size; lane++) {
            all &= values[lane];
        }
        return all != 0;
    }

    private int selectTrue(Vector condition, Batch batch) {
        int[] lanes = batch.lanes;
        int count = 0;
        for (int i = 0; i < batch.count; i++) {
            int lane = lanes[i];
            takenLanes[count] = lane;
            // No lane is bad, so its state is 1 just if it is null.
            count += (int) condition.values[lane] & ~condition.states[lane] & 1;
        }
        return count;
    }

    /** A sink that stops the engine at a reject must leave the rows of the events before it, and of none after it. */
    private void pushAroundRejects(Batch batch) {
        taken.select(batch, takenLanes, 0);
        int passed = 0;
        for (int i = 0; i < batch.count; i++) {
            int lane = batch.lanes[i];
            Verdict verdict = judge(lane);
            if (verdict == Verdict.TAKEN) {
                takenLanes[taken.count++] = lane;
            } else if (verdict != Verdict.FILTERED) {
                passed = passFrom(passed);
                next.advance(batch.watermarks.before(lane));
                outlet.reject(origin, lane, verdict, badValue);
            }
        }
        passFrom(passed);
    }

    private int passFrom(int from) {
        if (from < taken.count) {
            System.arraycopy(takenLanes, from, stretchLanes, 0, taken.count - from);
            next.push(out.select(taken, stretchLanes, taken.count - from));
        }
        return taken.count;
    }

    private Verdict judge(int lane) {
        Verdict ofStream = origin.verdict(lane);
        if (ofStream != Verdict.TAKEN) {
            return ofStream;
        }
        if (where != null && !where.values.isTrue(lane)) {
            return where.failsAt(lane) ? Verdict.BAD_VALUE : Verdict.FILTERED;
        }
        for (int i = 0; times.states[lane] == Vector.NULL && i < timeNeeds.size(); i++) {
            Vector guard = timeNeeds.get(i);
            if (guard == null || guard.isTrue(lane)) {
                return Verdict.NO_TIME;
            }
        }
        return failedNeed(lane) == null ? Verdict.TAKEN : Verdict.BAD_VALUE;
    }

    private @Nullable Need failedNeed(int lane) {
        for (int i = 0; i < needs.size(); i++) {
            if (needs.get(i).failsAt(lane)) {
                return needs.get(i);
            }
        }
        return null;
    }

    private String explainBadValue(int lane) {
        Need need = where != null && where.failsAt(lane) ? where : failedNeed(lane);
        if (need == null) {
            throw new IllegalStateException("the event has no bad value");
        }
        return outlet.badValues.explain(origin, need.values, lane, need.node);
    }
}
