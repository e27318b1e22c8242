package dev.weir.internal.operator.over;

import dev.weir.internal.aggregate.Accumulators;
import dev.weir.internal.operator.Batch;
import dev.weir.internal.plan.AnalyticKind;
import dev.weir.internal.plan.Node;
import dev.weir.internal.plan.OverClause;
import dev.weir.internal.plan.OverPlan;
import dev.weir.internal.state.KeyQueue;
import dev.weir.internal.state.KeyTable;
import dev.weir.internal.state.LongPool;
import dev.weir.internal.state.Rings;
import dev.weir.internal.state.Slab;
import dev.weir.internal.state.StateReader;
import dev.weir.internal.state.StateWriter;
import dev.weir.internal.value.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Holds a partition's rows until the watermark passes the time among its keys, and gives them in order, with their places
 * and the aggregates of them all. For a top N it sorts and cuts the rows whenever they have doubled, and from then on
 * turns away those that come after the last one that it kept.
 *
 * <pre>
 * key:  | ring of its rows | rows kept by the last cut | whether they fill the top | the aggregates' words ... |
 * </pre>
 */
final class RankingOver extends OverOperator {
    private static final int FULL = 1;

    /** A ranking, and the vector of its places. */
    private record Ranking(AnalyticKind kind, Vector places) {}

    private final KeyTable keys;
    private final KeyQueue closings;
    private final LongPool pool;
    private final Rings rings;
    private final RowOrder order;
    private final int kept;
    private final Ranking[] rankings;
    private final long[] places;
    private final PartitionFunction[] aggregates;
    private final int[] lanes;
    private final int[] found;
    private final int[] due = new int[1];
    private int noted;

    RankingOver(Parts parts) {
        super(parts);
        keys = new KeyTable(input.filter.need(plan.partition()), input.capacity(), budget);
        closings = new KeyQueue(keys, budget);
        pool = new LongPool(budget);
        rings = new Rings(keys, pool, 1, Long.MAX_VALUE);
        kept = keys.records.addWords(2);
        order = new RowOrder(
                input.rows,
                plan.order(),
                plan.order().stream().map(term -> keep(term.by(), null)).toList(),
                budget);
        List<Ranking> ranked = new ArrayList<>();
        List<PartitionFunction> totals = new ArrayList<>();
        for (int i = 0; i < results.length; i++) {
            Node.Over over = plan.functions().get(i);
            if (over.function() instanceof Node.Aggregate aggregate) {
                totals.add(total(aggregate, over.clause(), results[i]));
            } else {
                ranked.add(new Ranking(((Node.Analytic) over.function()).kind(), results[i]));
            }
        }
        rankings = ranked.toArray(Ranking[]::new);
        places = new long[rankings.length];
        aggregates = totals.toArray(PartitionFunction[]::new);
        lanes = new int[input.capacity()];
        found = new int[input.capacity()];
    }

    /** An aggregate of the whole partition. It reads lanes of the input batch, and writes lanes of the output. */
    private PartitionFunction total(Node.Aggregate aggregate, OverClause clause, Vector result) {
        Node condition = aggregate.filter();
        Vector guard = condition == null ? null : input.filter.needCondition(condition);
        return new MergedFrame(
                new FrameFunction.Parts(clause, keys, times, guard, result, budget),
                Accumulators.create(aggregate, input.filter.need(aggregate.arguments(), guard), budget));
    }

    @Override
    void hold(Batch batch, int from, int to, int[] rowsByPlace) {
        keys.resolve(batch.lanesFrom(from, to, lanes), to - from, found);
        for (int place = from; place < to; place++) {
            int key = found[place - from];
            int lane = batch.lanes[place];
            if (!keys.isHeld(key)) {
                closings.add(times[lane], key);
            }
            for (PartitionFunction aggregate : aggregates) {
                aggregate.enter(key, lane);
            }
            offer(key, rowsByPlace[place]);
        }
    }

    private void offer(int key, int row) {
        OverPlan.Top top = plan.top();
        int keptRows = (int) keys.records.words[key + kept];
        if (top != null && keys.records.words[key + kept + FULL] != 0) {
            int comparison = order.compare(row, rowAt(key, keptRows - 1));
            if (comparison > 0 || (comparison == 0 && top.kind() == AnalyticKind.ROW_NUMBER)) {
                free(row);
                return;
            }
        }
        append(key, row);
        if (top != null && rings.count(key) >= 2L * Math.max(keptRows, top.limit())) {
            cut(key, top);
        }
    }

    private void append(int key, int row) {
        int entry = rings.append(key);
        pool.words()[entry] = row;
    }

    private int rowAt(int key, int place) {
        return (int) pool.words()[rings.at(key, place)];
    }

    private void cut(int key, OverPlan.Top top) {
        int[] sorted = order.sort(rings, pool, key);
        int count = rings.count(key);
        int keeping = 0;
        long place = 0;
        for (int i = 0; i < count; i++) {
            place = Numbering.place(top.kind(), i + 1L, place, tiesWithPrevious(sorted, i));
            if (place <= top.limit()) {
                pool.words()[rings.at(key, keeping++)] = sorted[i];
            }
        }
        for (int i = keeping; i < count; i++) {
            free(sorted[i]);
        }
        rings.truncate(key, keeping);
        keys.records.words[key + kept] = keeping;
        keys.records.words[key + kept + FULL] = place >= top.limit() ? 1 : 0;
    }

    private boolean tiesWithPrevious(int[] sorted, int index) {
        return index > 0 && order.compare(sorted[index - 1], sorted[index]) == 0;
    }

    @Override
    void reach(long reached) {
        while (closings.take(passedBy(reached), due) > 0) {
            close(due[0]);
        }
        flush();
    }

    private void close(int key) {
        int[] sorted = order.sort(rings, pool, key);
        Arrays.fill(places, 0);
        boolean ties = false;
        for (int index = 0, count = rings.count(key); index < count; index++) {
            for (int i = 0; i < rankings.length; i++) {
                places[i] = Numbering.place(rankings[i].kind, index + 1L, places[i], ties);
                rankings[i].places.setLong(noted, places[i]);
            }
            for (PartitionFunction aggregate : aggregates) {
                aggregate.give(key, noted);
            }
            // A flush frees this row, so it is compared with the next one before that.
            ties = index + 1 < count && tiesWithPrevious(sorted, index + 1);
            giving[noted++] = sorted[index];
            if (noted == CAPACITY) {
                flush();
            }
        }
        for (PartitionFunction aggregate : aggregates) {
            aggregate.clear(key);
        }
        rings.free(key);
        keys.release(key);
    }

    private void flush() {
        int count = noted;
        if (count > 0) {
            noted = 0;
            gather(count);
            give(count);
        }
    }

    @Override
    void sweep(long reached) {
        keys.sweep();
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
    public String layout() {
        return "ranked partitions";
    }

    @Override
    public void write(StateWriter out) {
        input.rows.writeColumns(out);
        keys.write(out);
        for (int key = keys.after(Slab.NONE); key != Slab.NONE; key = keys.after(key)) {
            out.writeLong(keys.records.words[key + kept]);
            out.writeLong(keys.records.words[key + kept + FULL]);
            out.writeLong(rings.count(key));
            for (int place = 0; place < rings.count(key); place++) {
                input.rows.write(rowAt(key, place), out);
            }
            for (PartitionFunction aggregate : aggregates) {
                aggregate.write(key, out);
            }
        }
        closings.write(out);
    }

    @Override
    public void read(StateReader in) {
        input.rows.checkColumns(in);
        keys.read(in);
        for (int key = keys.after(Slab.NONE); key != Slab.NONE; key = keys.after(key)) {
            keys.records.words[key + kept] = in.readLong();
            keys.records.words[key + kept + FULL] = in.readLong();
            for (int left = in.readInt(); left > 0; left--) {
                int row = input.rows.read(in);
                append(key, row);
                noteHeld(row);
            }
            for (PartitionFunction aggregate : aggregates) {
                aggregate.read(key, in);
            }
        }
        closings.read(in);
        keys.finishReading();
    }
}
