package dev.weir.model;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;

/** Tumbling or sliding windows, found by trying every one that is near. */
record Grid(long size, long slide, long offset, ZoneId zone) {
    static final long HOUR = TimeUnit.HOURS.toNanos(1);
    static final long DAY = 24 * HOUR;
    static final long WEEK = 7 * DAY;

    private static final long FIRST_MONDAY = 4 * DAY;

    /** The times from {@code start}, up to but not including {@code end}. The next window has the next number. */
    record Span(long number, long start, long end) {}

    /** In order. */
    List<Span> holding(long time) {
        return endingIn(time, time + size + slack()).stream()
                .filter(span -> span.start <= time)
                .toList();
    }

    /** The windows with {@code after < end <= until}, in order. */
    List<Span> endingIn(long after, long until) {
        long origin = offset + (slide % WEEK == 0 ? FIRST_MONDAY : 0);
        if (!followsLocalClock()) {
            ZoneOffset standard = zone.getRules().getStandardOffset(Instant.EPOCH.plusNanos(after));
            origin -= TimeUnit.SECONDS.toNanos(standard.getTotalSeconds());
        }
        long zero = origin;
        return LongStream.rangeClosed(
                        Math.floorDiv(after - size - zero - slack(), slide),
                        Math.floorDiv(until - size - zero + slack(), slide))
                .mapToObj(k -> new Span(k, boundary(zero + k * slide), boundary(zero + k * slide + size)))
                .filter(span -> span.start < span.end && after < span.end && span.end <= until)
                .toList();
    }

    private boolean followsLocalClock() {
        return slide > HOUR;
    }

    /** More than any zone's offset, or change of offset. */
    long slack() {
        return followsLocalClock() ? 2 * DAY : 0;
    }

    private long boundary(long position) {
        if (!followsLocalClock()) {
            return position;
        }
        LocalDateTime local = LocalDateTime.ofInstant(Instant.EPOCH.plusNanos(position), ZoneOffset.UTC);
        ZoneOffsetTransition change = zone.getRules().getTransition(local);
        Instant instant = change != null && change.isGap()
                ? change.getInstant()
                : local.atZone(zone).withEarlierOffsetAtOverlap().toInstant();
        return Duration.between(Instant.EPOCH, instant).toNanos();
    }
}
