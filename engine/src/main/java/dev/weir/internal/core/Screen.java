package dev.weir.internal.core;

import dev.weir.internal.expr.Program;
import dev.weir.internal.expr.Selection;
import dev.weir.internal.plan.Node;
import dev.weir.internal.plan.QueryPlan;
import dev.weir.internal.plan.StreamPlan;
import dev.weir.internal.record.RecordView;
import dev.weir.internal.value.Range;
import dev.weir.internal.value.Times;
import dev.weir.internal.value.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Computes what a query needs of each event of a batch, and gives the verdicts that do not depend on the watermark. */
final class Screen {
    /** A value that must not be bad, where its guard is true or it has none. */
    private record Need(Node node, Vector values, @Nullable Vector guard) {
        boolean failsAt(int lane) {
            return values.states[lane] == Vector.BAD && (guard == null || guard.isTrue(lane));
        }
    }

    /** The lanes that are taken, in order. */
    int[] taken;

    int takenCount;
    /** No taken event has a time outside this, which is exact if all are taken. */
    final Range span = new Range();

    private final RecordView record;
    private final Program program;
    private final Vector times;
    private final long maxAheadNanos;
    private final @Nullable Need where;
    /** The events on which a user's function outside WHERE may run. */
    private final Selection accepted;

    private final List<Need> needs = new ArrayList<>();
    /** Guards of the needs for a time; null stands for all events. */
    private final List<@Nullable Vector> timeNeeds = new ArrayList<>();

    private final Verdict[] verdicts;
    private final int[] allLanes;
    private final int[] someLanes;
    /** An event of the current batch with a later time than this is from the future. */
    private long latestTime;

    Screen(StreamPlan stream, QueryPlan query, RecordView record) {
        this.record = record;
        program = new Program(record.columns, record.capacity, query.zone());
        times = record.columns[Node.Field.EVENT_TIME.index()];
        maxAheadNanos = stream.maxAheadNanos() == QueryPlan.OFF ? Times.PLUS_INFINITY : stream.maxAheadNanos();
        Node condition = query.where();
        Selection wellFormed = program.all().where(lane -> !record.isMalformed(lane) && !isFuture(lane));
        where = condition == null ? null : new Need(condition, program.addCondition(want(condition), wellFormed), null);
        accepted = wellFormed.where(this::isAccepted);
        verdicts = new Verdict[record.capacity];
        allLanes = IntStream.range(0, record.capacity).toArray();
        someLanes = new int[record.capacity];
        taken = allLanes;
    }

    /** The vectors of some expressions, which every taken event must have. */
    Vector[] need(List<Node> nodes) {
        return need(nodes, null);
    }

    Vector[] need(List<Node> nodes, @Nullable Vector guard) {
        Vector[] vectors = new Vector[nodes.size()];
        Selection lanes = guard == null ? accepted : accepted.where(guard::isTrue);
        for (int i = 0; i < vectors.length; i++) {
            vectors[i] = program.add(want(nodes.get(i)), lanes);
            needs.add(new Need(nodes.get(i), vectors[i], guard));
        }
        return vectors;
    }

    /** The vector of an aggregate's FILTER, which can then guard other needs. */
    Vector needCondition(Node condition) {
        Vector values = program.addCondition(want(condition), accepted);
        needs.add(new Need(condition, values, null));
        return values;
    }

    void needTime(@Nullable Vector guard) {
        need(List.of(Node.Field.EVENT_TIME), guard);
        timeNeeds.add(guard);
    }

    /** Has the record decode the fields that a node reads, and returns the node. */
    private Node want(Node node) {
        if (node instanceof Node.Field field) {
            record.want(field.index());
        }
        node.children().forEach(this::want);
        return node;
    }

    private boolean isFuture(int lane) {
        return times.isPresent(lane) && times.values[lane] > latestTime;
    }

    private boolean isAccepted(int lane) {
        return (where == null || where.values.isTrue(lane)) && (times.isPresent(lane) || !timeNeeds.contains(null));
    }

    /** Judges the current batch, and returns whether every event is taken and has a time. */
    boolean judge() {
        int count = record.count;
        latestTime = maxAheadNanos == Times.PLUS_INFINITY ? maxAheadNanos : Times.plus(record.stamp, maxAheadNanos);
        program.run(count);
        boolean sound = isSound();
        if (sound && where == null) {
            taken = allLanes;
            takenCount = count;
            return true;
        }
        taken = someLanes;
        takenCount = 0;
        Arrays.fill(verdicts, 0, count, Verdict.TAKEN);
        for (int lane = 0; lane < count; lane++) {
            Verdict verdict = sound && where != null
                    ? (where.values.isTrue(lane) ? Verdict.TAKEN : Verdict.FILTERED)
                    : judge(lane);
            if (verdict == Verdict.TAKEN) {
                taken[takenCount++] = lane;
            } else {
                verdicts[lane] = verdict;
            }
        }
        return false;
    }

    Verdict verdict(int lane) {
        return verdicts[lane];
    }

    /** Whether no event of the batch can be rejected here. */
    private boolean isSound() {
        span.least = Times.MINUS_INFINITY;
        span.greatest = Times.PLUS_INFINITY;
        if (!times.dense || record.hasNotes() || (where != null && hasBad(where.values))) {
            return false;
        }
        for (int i = 0; i < needs.size(); i++) {
            if (hasBad(needs.get(i).values)) {
                return false;
            }
        }
        span.cover(times.values, record.count);
        return span.greatest <= latestTime;
    }

    private boolean hasBad(Vector vector) {
        int seen = 0;
        for (int lane = 0; !vector.dense && lane < record.count; lane++) {
            seen |= vector.states[lane];
        }
        return (seen & Vector.BAD) != 0;
    }

    private Verdict judge(int lane) {
        if (record.isMalformed(lane)) {
            return Verdict.MALFORMED;
        }
        if (isFuture(lane)) {
            return Verdict.FUTURE;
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

    String explainBadValue(int lane) {
        Need need = where != null && where.failsAt(lane) ? where : failedNeed(lane);
        if (need == null) {
            throw new IllegalStateException("the event has no bad value");
        }
        long cause = need.values.values[lane];
        return cause == Vector.FAILED_CAST
                ? "a value does not convert in " + need.node
                : record.note(lane, (int) cause);
    }
}
