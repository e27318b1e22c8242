package dev.weir.internal.value;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.Arrays;
import java.util.function.LongUnaryOperator;
import java.util.stream.LongStream;

/** A zone's offsets from UTC for every time that a long holds, looked up without allocating. Immutable. */
public final class ZoneOffsets {
    /** The rules list no changes of the standard offset, so those are searched for in steps of this many seconds. */
    private static final long PROBE_SECONDS = Duration.ofDays(7).toSeconds();

    public final ZoneId id;
    private final Periods wall;
    private final Periods standard;
    /** What the local clock reads just as each change comes. */
    private final long[] localChanges;

    public ZoneOffsets(ZoneId zone) {
        id = zone;
        ZoneRules rules = zone.getRules();
        wall = new Periods(wallChanges(rules), time -> nanos(rules.getOffset(Times.instant(time))));
        standard = new Periods(standardChanges(rules), time -> nanos(rules.getStandardOffset(Times.instant(time))));
        localChanges = new long[wall.changes.length];
        Arrays.setAll(localChanges, i -> Times.plus(wall.changes[i], wall.offsets[i]));
    }

    /** Whether the offset never changes. */
    public boolean isFixed() {
        return wall.changes.length == 0 && standard.changes.length == 0;
    }

    /** What the local clock is ahead of UTC. */
    public long offsetNanosAt(long epochNanos) {
        return wall.offsetAt(epochNanos);
    }

    /** The offset without daylight saving. */
    public long standardOffsetNanosAt(long epochNanos) {
        return standard.offsetAt(epochNanos);
    }

    /** When the local clock reads this: for a skipped time the moment of the change, for a repeated one the first. */
    public long toInstant(long localNanos) {
        int period = countUpTo(localChanges, localNanos);
        long instant = Times.minus(localNanos, wall.offsets[period]);
        return period == 0 ? instant : Math.max(instant, wall.changes[period - 1]);
    }

    private static long[] wallChanges(ZoneRules rules) {
        LongStream.Builder changes = LongStream.builder();
        Instant last = Times.instant(Times.PLUS_INFINITY);
        ZoneOffsetTransition next = rules.nextTransition(Times.instant(Times.MINUS_INFINITY));
        while (next != null && next.getInstant().isBefore(last)) {
            changes.add(next.toEpochSecond() * Times.SECOND);
            next = rules.nextTransition(next.getInstant());
        }
        return changes.build().toArray();
    }

    private static long[] standardChanges(ZoneRules rules) {
        LongStream.Builder changes = LongStream.builder();
        long last = Times.PLUS_INFINITY / Times.SECOND;
        long second = rules.isFixedOffset() ? last : Times.MINUS_INFINITY / Times.SECOND;
        while (second < last) {
            ZoneOffset offset = standardOffset(rules, second);
            long probe = Math.min(second + PROBE_SECONDS, last);
            if (!standardOffset(rules, probe).equals(offset)) {
                probe = firstSecondWithout(offset, rules, second, probe);
                changes.add(probe * Times.SECOND);
            }
            second = probe;
        }
        return changes.build().toArray();
    }

    private static long firstSecondWithout(ZoneOffset offset, ZoneRules rules, long with, long without) {
        while (without - with > 1) {
            long middle = (with + without) >> 1;
            if (standardOffset(rules, middle).equals(offset)) {
                with = middle;
            } else {
                without = middle;
            }
        }
        return without;
    }

    private static ZoneOffset standardOffset(ZoneRules rules, long epochSecond) {
        return rules.getStandardOffset(Instant.ofEpochSecond(epochSecond));
    }

    private static long nanos(ZoneOffset offset) {
        return offset.getTotalSeconds() * Times.SECOND;
    }

    private static int countUpTo(long[] sorted, long time) {
        int found = Arrays.binarySearch(sorted, time);
        return found >= 0 ? found + 1 : -found - 1;
    }

    /** Offset i holds until change i. */
    private static final class Periods {
        final long[] changes;
        final long[] offsets;

        Periods(long[] changes, LongUnaryOperator offsetAt) {
            this.changes = changes;
            offsets = new long[changes.length + 1];
            Arrays.setAll(offsets, i -> offsetAt.applyAsLong(i == 0 ? Times.MINUS_INFINITY : changes[i - 1]));
        }

        long offsetAt(long epochNanos) {
            return offsets[countUpTo(changes, epochNanos)];
        }
    }
}
