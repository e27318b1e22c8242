package dev.weir.internal.operator.over;

import dev.weir.internal.aggregate.Accumulators;
import dev.weir.internal.failure.UserCodeFailure;
import dev.weir.internal.operator.Batch;
import dev.weir.internal.operator.held.RowStore;
import dev.weir.internal.plan.AggregateKind;
import dev.weir.internal.plan.AnalyticKind;
import dev.weir.internal.plan.Node;
import dev.weir.internal.plan.OverClause;
import dev.weir.internal.plan.OverPlan;
import dev.weir.internal.plan.QueryPlan;
import dev.weir.internal.state.DeadlineQueue;
import dev.weir.internal.state.IntList;
import dev.weir.internal.state.StateReader;
import dev.weir.internal.state.StateWriter;
import dev.weir.internal.time.Clock;
import dev.weir.internal.value.Times;
import dev.weir.internal.value.Vector;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Sorts rows by time, ties by arrival, and computes running functions over the rows of each partition. */
final class RunningOver extends OverOperator {
    /** Whether a row waits for all others of its time, since a RANGE frame holds them. */
    private final boolean awaitsPeers;

    private final DeadlineQueue waiting;
    private final Partitions partitions;
    private final PartitionFunction[] functions;
    private final @Nullable Clock keyClock;

    // By lane of the output.
    private final long[] rowTimes = new long[CAPACITY];
    private final int[] keys = new int[CAPACITY];

    /** The rows of one time. */
    private final IntList peers;

    private final int[] due = new int[CAPACITY];
    private int noted;

    /** Takes the loads that warm the cache, which would otherwise be optimised away. */
    long warmed;

    RunningOver(Parts parts) {
        super(parts);
        awaitsPeers = plan.functions().stream().anyMatch(over -> over.clause().frame() == OverClause.Frame.RANGE);
        waiting = new DeadlineQueue(budget);
        peers = new IntList(budget);
        Vector[] columns = shown(plan.partition(), null);
        Node timeKey = OverPlan.timeKey(plan.partition(), plan.input());
        keyClock = timeKey == null ? null : clock(timeKey, plan.zone());
        partitions = new Partitions(
                columns, timeKey == null ? null : columns[plan.partition().indexOf(timeKey)], longestSilence(), budget);
        functions = new PartitionFunction[results.length];
        Arrays.setAll(functions, i -> function(plan.functions().get(i), columns, results[i]));
        partitions.serve(functions);
    }

    /** A partition whose frames are all RANGE has nothing left once the longest of them is empty. */
    private long longestSilence() {
        long emptyAfter = plan.functions().stream()
                .map(Node.Over::clause)
                .mapToLong(
                        clause -> clause.frame() == OverClause.Frame.RANGE ? clause.preceding() : Times.PLUS_INFINITY)
                .max()
                .orElse(Times.PLUS_INFINITY);
        return plan.forgetNanos() == QueryPlan.OFF ? emptyAfter : Math.min(emptyAfter, plan.forgetNanos());
    }

    private Vector[] shown(List<Node> nodes, @Nullable Vector guard) {
        return nodes.stream().map(node -> show(keep(node, guard))).toArray(Vector[]::new);
    }

    private PartitionFunction function(Node.Over over, Vector[] partition, Vector result) {
        if (over.function() instanceof Node.Aggregate aggregate) {
            return frame(aggregate, over.clause(), partition, result);
        }
        Node.Analytic function = (Node.Analytic) over.function();
        AnalyticKind kind = function.kind();
        if (kind.ranks()) {
            return new Numbering(kind, partitions.keys, rowTimes, result);
        }
        Vector values = shown(function.children(), null)[0];
        Number parameter =
                function.parameter() != null && function.parameter().value() instanceof Number given ? given : 1;
        return kind == AnalyticKind.LAG || kind == AnalyticKind.VALUE_BEFORE
                ? new Lag(
                        values,
                        parameter.longValue(),
                        kind == AnalyticKind.VALUE_BEFORE,
                        partitions.keys,
                        result,
                        budget)
                : new MovingAverage(
                        kind == AnalyticKind.DECAYED_MEAN,
                        parameter.doubleValue(),
                        values,
                        rowTimes,
                        partitions.keys,
                        result);
    }

    private PartitionFunction frame(Node.Aggregate aggregate, OverClause clause, Vector[] partition, Vector result) {
        Node condition = aggregate.filter();
        RowStore.Column passes = condition == null ? null : keep(condition, null);
        Vector[] arguments = shown(aggregate.arguments(), passes == null ? null : passes.input());
        FrameFunction.Parts parts = new FrameFunction.Parts(
                clause, partitions.keys, rowTimes, passes == null ? null : show(passes), result, budget);
        return aggregate.kind() == AggregateKind.COUNT_DISTINCT && clause.preceding() != OverClause.UNBOUNDED
                ? new DistinctFrame(parts, partition, arguments[0])
                : new MergedFrame(parts, Accumulators.create(aggregate, arguments, budget));
    }

    @Override
    void hold(Batch batch, int from, int to, int[] rowsByPlace) {
        for (int place = from; place < to; place++) {
            waiting.add(times[batch.lanes[place]], rowsByPlace[place]);
        }
    }

    @Override
    void reach(long reached) {
        long limit = awaitsPeers ? passedBy(reached) : reached;
        for (int count = waiting.take(limit, due); count > 0; count = waiting.take(limit, due)) {
            if (noted + count > CAPACITY) {
                flush();
            }
            if (awaitsPeers && count == CAPACITY) {
                giveCrowd(count);
            } else {
                System.arraycopy(due, 0, giving, noted, count);
                Arrays.fill(rowTimes, noted, noted + count, waiting.current());
                noted += count;
            }
        }
        flush();
    }

    private void flush() {
        int count = noted;
        if (count == 0) {
            return;
        }
        noted = 0;
        load(count);
        for (int from = 0, to = 1; from < count; from = to++) {
            while (to < count && rowTimes[to] == rowTimes[from]) {
                to++;
            }
            compute(from, to, true, true);
        }
        give(count);
        partitions.sweep();
    }

    /** More rows have one time than a batch holds, so they all enter their frames in one pass and are given in a second. */
    private void giveCrowd(int taken) {
        long time = waiting.current();
        for (int count = taken; count > 0; count = waiting.take(time, due)) {
            for (int i = 0; i < count; i++) {
                peers.add(due[i]);
            }
        }
        Arrays.fill(rowTimes, time);
        for (int pass = 0; pass < 2; pass++) {
            for (int first = 0; first < peers.size(); first += CAPACITY) {
                int count = Math.min(CAPACITY, peers.size() - first);
                for (int lane = 0; lane < count; lane++) {
                    giving[lane] = peers.get(first + lane);
                }
                load(count);
                compute(0, count, pass == 0, pass == 1);
                if (pass == 1) {
                    give(count);
                }
            }
        }
        peers.clear();
        partitions.sweep();
    }

    private void load(int count) {
        gather(count);
        if (functions.length > 0) {
            partitions.keys.resolve(output.allLanes, count, keys);
        }
        for (PartitionFunction function : functions) {
            warmed += function.touch(keys, count);
        }
    }

    /** Runs the functions over the lanes {@code [from, to)}, which all have the same time. */
    private void compute(int from, int to, boolean enters, boolean gives) {
        try {
            for (int lane = from; enters && functions.length > 0 && lane < to; lane++) {
                partitions.admit(keys[lane], lane, rowTimes[lane]);
                for (int i = 0; awaitsPeers && i < functions.length; i++) {
                    functions[i].enter(keys[lane], lane);
                }
            }
            for (int i = 0; gives && i < functions.length; i++) {
                for (int lane = from; lane < to; lane++) {
                    functions[i].give(keys[lane], lane);
                }
            }
        } catch (UserCodeFailure e) {
            throw e.on(output.origin.subject(e.lane == UserCodeFailure.NO_LANE ? from : e.lane));
        }
    }

    @Override
    void sweep(long reached) {
        boolean ended = reached == Times.PLUS_INFINITY;
        partitions.expire(passedBy(reached), keyClock == null || ended ? reached : passedBy(keyClock.at(reached)));
    }

    @Override
    public void sizeFor(int count) {
        partitions.keys.sizeFor(count);
    }

    @Override
    public int keyCount() {
        return partitions.keys.size();
    }

    @Override
    public String layout() {
        return "running partitions";
    }

    @Override
    public void write(StateWriter out) {
        input.rows.writeColumns(out);
        waiting.forEach((time, row) -> {
            out.writeBoolean(true);
            out.writeLong(time);
            input.rows.write(row, out);
        });
        out.writeBoolean(false);
        partitions.write(out);
    }

    @Override
    public void read(StateReader in) {
        input.rows.checkColumns(in);
        while (in.readBoolean()) {
            long time = in.readLong();
            int row = input.rows.read(in);
            waiting.add(time, row);
            noteHeld(row);
        }
        partitions.read(in);
    }
}
