package dev.weir.model;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.time.zone.ZoneOffsetTransition;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;

/** Tumbling or sliding windows, found by trying every one that is near. Windows of months have no size or slide. */
record Grid(long size, long slide, long offset, ZoneId zone, int months) {
    static final long HOUR = TimeUnit.HOURS.toNanos(1);
    static final long DAY = 24 * HOUR;
    static final long WEEK = 7 * DAY;

    private static final long FIRST_MONDAY = 4 * DAY;

    /** The times from {@code start}, up to but not including {@code end}. The next window has the next number. */
    record Span(long number, long start, long end) {}

    Grid(long size, long slide, long offset, ZoneId zone) {
        this(size, slide, offset, zone, 0);
    }

    /** How long after one window another ends, on the windows' own clock. */
    long distance(long earlier, long later) {
        return months > 0 ? firstMidnight(later + 1) - firstMidnight(earlier + 1) : (later - earlier) * slide;
    }

    private long firstMidnight(long number) {
        return LocalDate.EPOCH.plusMonths(number * months).toEpochDay() * DAY;
    }

    private Span ofMonths(long number) {
        return new Span(number, boundary(firstMidnight(number) + offset), boundary(firstMidnight(number + 1) + offset));
    }

    private long monthsBefore(long time) {
        return ChronoUnit.MONTHS.between(LocalDate.EPOCH, LocalDate.ofEpochDay((time - offset) / DAY));
    }

    /** In order. */
    List<Span> holding(long time) {
        return endingIn(time, time + size + 31 * DAY * months + slack()).stream()
                .filter(span -> span.start <= time)
                .toList();
    }

    /** The windows with {@code after < end <= until}, in order. */
    List<Span> endingIn(long after, long until) {
        if (months > 0) {
            return LongStream.rangeClosed(monthsBefore(after) / months - 3, monthsBefore(until) / months + 3)
                    .mapToObj(this::ofMonths)
                    .filter(span -> after < span.end && span.end <= until)
                    .toList();
        }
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
        return slide > HOUR || months > 0;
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
