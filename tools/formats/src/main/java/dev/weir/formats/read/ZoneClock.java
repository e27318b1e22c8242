package dev.weir.formats.read;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;

/**
 * Turns a zone's local times into seconds since 1970, remembering the span in which the last offset holds. As in {@code
 * java.time}, a skipped or repeated time takes the offset from before the change.
 */
final class ZoneClock {
    private final ZoneRules rules;
    private long localFrom;
    private long localUntil;
    private int offsetSeconds;

    ZoneClock(ZoneId zone) {
        rules = zone.getRules();
    }

    long toEpochSecond(long localSecond) {
        if (localSecond < localFrom || localSecond >= localUntil) {
            lookUp(localSecond);
        }
        return localSecond - offsetSeconds;
    }

    private void lookUp(long localSecond) {
        LocalDateTime local = LocalDateTime.ofEpochSecond(localSecond, 0, ZoneOffset.UTC);
        offsetSeconds = rules.getOffset(local).getTotalSeconds();
        ZoneOffsetTransition during = rules.getTransition(local);
        Instant instant = during == null
                ? Instant.ofEpochSecond(localSecond - offsetSeconds)
                : during.getInstant().minusSeconds(1);
        ZoneOffsetTransition previous = rules.previousTransition(instant.plusSeconds(1));
        ZoneOffsetTransition next = rules.nextTransition(instant);
        localFrom = previous == null ? Long.MIN_VALUE : localEnd(previous);
        localUntil = next == null ? Long.MAX_VALUE : localEnd(next);
    }

    private static long localEnd(ZoneOffsetTransition change) {
        return change.toEpochSecond()
                + Math.max(
                        change.getOffsetBefore().getTotalSeconds(),
                        change.getOffsetAfter().getTotalSeconds());
    }
}
