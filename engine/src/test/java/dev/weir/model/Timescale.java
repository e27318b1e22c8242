package dev.weir.model;

import static dev.weir.model.Grid.DAY;
import static dev.weir.model.Grid.HOUR;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;

/**
 * Where a scenario's times lie. Times and durations are small multiples of one unit, so that events often fall
 * exactly on a boundary.
 *
 * @param live whether the clock runs beside the events, for idle sources and the clock watermark
 */
record Timescale(long origin, long unit, ZoneId zone, boolean live) {
    /** A step of the clock that always makes a tick. */
    static final long TICK = 100_000_000;

    /** A change of a zone's clock, or any moment of a zone that has none. */
    private record Change(String zone, String instant) {}

    private static final List<Change> CHANGES = List.of(
            new Change("America/New_York", "2021-03-14T07:00:00Z"),
            new Change("America/New_York", "2021-11-07T06:00:00Z"),
            new Change("America/New_York", "1965-10-31T06:00:00Z"),
            new Change("Europe/Berlin", "2024-10-27T01:00:00Z"),
            new Change("America/Sao_Paulo", "2018-11-04T03:00:00Z"),
            new Change("America/Sao_Paulo", "2018-02-18T02:00:00Z"),
            new Change("Australia/Lord_Howe", "2023-04-01T15:00:00Z"),
            new Change("Australia/Lord_Howe", "2023-09-30T15:30:00Z"),
            new Change("Asia/Kathmandu", "2024-01-01T00:00:00Z"),
            new Change("UTC", "1970-01-01T00:00:00Z"));

    /** Samoa skipped a whole day, and changed its standard offset too. */
    private static final Change SAMOA = new Change("Pacific/Apia", "2011-12-30T10:00:00Z");

    static Timescale random(Dice dice) {
        if (dice.oneIn(5)) {
            long unit = dice.pick(List.of(HOUR / 4, HOUR / 2, HOUR, 6 * HOUR, DAY));
            Change change = unit > HOUR && dice.oneIn(4) ? SAMOA : dice.pick(CHANGES);
            long moment = Duration.between(Instant.EPOCH, Instant.parse(change.instant))
                    .toNanos();
            return new Timescale(moment - dice.between(0, 30) * unit, unit, ZoneId.of(change.zone), false);
        }
        if (dice.oneIn(3)) {
            return new Timescale(dice.pick(List.of(0L, 20_000 * DAY)), TICK, ZoneOffset.UTC, true);
        }
        long unit = dice.pick(List.of(1L, 1L, 1_000_000L));
        long origin = dice.pick(List.of(0L, -30 * unit, -40_000 * DAY, 20_000 * DAY));
        return new Timescale(origin, unit, ZoneOffset.UTC, false);
    }

    /** Whether events may be years apart. In a zone they are not, since its standard offset may have changed. */
    boolean allowsLeaps() {
        return !live && zone.equals(ZoneOffset.UTC);
    }
}
