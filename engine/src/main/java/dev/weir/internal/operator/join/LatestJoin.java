package dev.weir.internal.operator.join;

import dev.weir.internal.operator.Batch;
import dev.weir.internal.operator.Load;
import dev.weir.internal.operator.Operator;
import dev.weir.internal.operator.Scan;
import dev.weir.internal.operator.held.RowStore;
import dev.weir.internal.plan.JoinPlan;
import dev.weir.internal.plan.Node;
import dev.weir.internal.record.RecordKind;
import dev.weir.internal.state.KeyTable;
import dev.weir.internal.state.Slab;
import dev.weir.internal.state.StateReader;
import dev.weir.internal.state.StateWriter;
import dev.weir.internal.time.Clock;
import dev.weir.internal.value.Times;
import dev.weir.internal.value.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Adds to each left row, at once, the columns of the last right row with its key. Left rows keep their lanes and their origin.
 * A lookup table is such a right side, whose rows can also be removed, or replaced all at once.
 */
final class LatestJoin implements JoinOperator {
    /** A column of the right side that a later step reads. */
    private record Shown(RowStore.Column column, Vector values) {}

    private final JoinInput left;
    private final JoinInput right;
    private final JoinKeys lookup;
    private final KeyTable keys;
    private final Lefts lefts;
    private final Batch output;
    private final List<Shown> shown = new ArrayList<>();
    private final int[] rowOfLane;
    private final int[] matched;
    private final int[] added;

    /** The times of a lookup table's rows, which say if one is a removal. */
    private final @Nullable Vector removals;

    // Offsets in a key's record of its current row, and of its row in the replacement that is being loaded. Each row
    // counts as one hold on its key.
    private final int current;
    private final int staged;

    private boolean replacing;
    private int openSides;
    private long greatestTime = Times.MINUS_INFINITY;

    LatestJoin(JoinParts parts) {
        left = new JoinInput(parts.plan().left(), parts.left(), parts);
        right = new JoinInput(parts.plan().right(), parts.right().get(), parts);
        lookup = new JoinKeys(left, right, parts.budget());
        keys = lookup.table;
        current = keys.records.addWords(1);
        staged = keys.records.addWords(1);
        output = new Batch(new Vector[0], parts.left().batch());
        rowOfLane = new int[left.capacity()];
        matched = new int[left.capacity()];
        added = new int[right.capacity()];
        lefts = left.filter.feed(new Lefts());
        right.filter.feed(new Rights());
        boolean table = parts.plan().kind() == JoinPlan.Kind.LOOKUP;
        removals = table ? right.edge.column(Node.Field.EVENT_TIME.index()) : null;
        openSides = table ? 1 : 2;
        if (table) {
            ((Scan) right.edge).onReplacement(this::replace);
        }
    }

    private final class Lefts extends Operator {
        @Override
        public void push(Batch batch) {
            lookup.resolve(left, batch);
            Arrays.fill(rowOfLane, 0, batch.size, Slab.NONE);
            int count = 0;
            for (int place = 0; place < batch.count; place++) {
                int lane = batch.lanes[place];
                // No right row is kept under a key with a null in it.
                rowOfLane[lane] = row(lookup.found[place], current);
                matched[count] = lane;
                count += left.plan.outer() || rowOfLane[lane] != Slab.NONE ? 1 : 0;
            }
            keys.sweep();
            for (int i = 0; i < shown.size(); i++) {
                right.rows.gather(shown.get(i).column, rowOfLane, batch.size, shown.get(i).values);
            }
            next.push(output.select(batch, matched, count));
        }

        @Override
        public void end(long ownGreatestTime) {
            greatestTime = ownGreatestTime;
            if (--openSides == 0) {
                next.end(greatestTime);
            } else {
                next.advance(Times.PLUS_INFINITY);
            }
        }

        void finish() {
            next.end(greatestTime);
        }
    }

    private final class Rights extends Operator {
        @Override
        public void push(Batch batch) {
            lookup.resolve(right, batch);
            right.rows.add(batch, 0, batch.count, added);
            for (int place = 0; place < batch.count; place++) {
                int lane = batch.lanes[place];
                boolean puts = right.hasKey(lane) && !isRemoval(lane);
                if (!puts) {
                    right.rows.free(added[place]);
                }
                put(lookup.found[place], replacing ? staged : current, puts ? added[place] : Slab.NONE);
            }
            keys.sweep();
        }

        @Override
        public void end(long ownGreatestTime) {
            if (removals == null && --openSides == 0) {
                lefts.finish();
            }
        }
    }

    private boolean isRemoval(int lane) {
        return removals != null && removals.isPresent(lane) && removals.values[lane] == RecordKind.REMOVAL_TIME;
    }

    private int row(int key, int word) {
        return (int) keys.records.words[key + word];
    }

    private void put(int key, int word, int row) {
        int old = row(key, word);
        keys.records.words[key + word] = row;
        if (row != Slab.NONE) {
            keys.hold(key);
        }
        if (old != Slab.NONE) {
            right.rows.free(old);
            keys.release(key);
        }
    }

    /** Begins a replacement of the table, or if {@code ends}, swaps the staged rows in for the current ones. */
    private void replace(boolean ends) {
        for (int key = keys.after(Slab.NONE); key != Slab.NONE && replacing; key = keys.after(key)) {
            if (ends) {
                int old = row(key, current);
                keys.records.words[key + current] = row(key, staged);
                keys.records.words[key + staged] = old;
            }
            put(key, staged, Slab.NONE);
        }
        replacing = !ends;
        keys.sweep();
    }

    @Override
    public Batch batch() {
        return output;
    }

    @Override
    public Vector column(int index) {
        if (index < left.width()) {
            return left.edge.column(index);
        }
        RowStore.Column column = right.carry(index - left.width());
        for (Shown earlier : shown) {
            if (earlier.column.equals(column)) {
                return earlier.values;
            }
        }
        Vector values = new Vector(column.input().type, left.capacity());
        shown.add(new Shown(column, values));
        return values;
    }

    @Override
    public Clock clock(int column) {
        return left.edge.clock(column);
    }

    @Override
    public <T extends Operator> T feed(T consumer) {
        return lefts.feed(consumer);
    }

    @Override
    public void sizeFor(int count) {
        keys.sizeFor(count);
    }

    @Override
    public int keyCount() {
        return keys.size();
    }

    @Override
    public int awaitedSide() {
        return NO_SIDE;
    }

    @Override
    public Load load() {
        return new Load(keyCount(), 0, 0, 0, Times.MINUS_INFINITY);
    }

    @Override
    public String layout() {
        return "latest rows";
    }

    @Override
    public void write(StateWriter out) {
        right.rows.writeColumns(out);
        out.writeBoolean(replacing);
        keys.write(out);
        for (int key = keys.after(Slab.NONE); key != Slab.NONE; key = keys.after(key)) {
            for (int word = current; word <= staged; word++) {
                out.writeBoolean(row(key, word) != Slab.NONE);
                if (row(key, word) != Slab.NONE) {
                    right.rows.write(row(key, word), out);
                }
            }
        }
    }

    @Override
    public void read(StateReader in) {
        right.rows.checkColumns(in);
        replacing = in.readBoolean();
        keys.read(in);
        for (int key = keys.after(Slab.NONE); key != Slab.NONE; key = keys.after(key)) {
            for (int word = current; word <= staged; word++) {
                put(key, word, in.readBoolean() ? right.rows.read(in) : Slab.NONE);
            }
        }
        keys.finishReading();
    }
}
