package dev.weir.internal.value;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ZoneOffsetsTest {
    private static final long HOUR = 3_600 * Times.SECOND;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "UTC",
                "+05:30",
                "America/New_York",
                "Europe/London",
                "Europe/Dublin",
                "Europe/Istanbul",
                "Australia/Lord_Howe",
                "Pacific/Apia",
                "Africa/Casablanca",
                "Asia/Kathmandu",
                "America/Whitehorse"
            })
    void agreesWithJavaTime(String name) {
        ZoneRules rules = ZoneId.of(name).getRules();
        ZoneOffsets offsets = new ZoneOffsets(ZoneId.of(name));
        Random random = new Random(1970);
        for (int i = 0; i < 2_000; i++) {
            long time = (long) (random.nextLong() * 0.99);
            check(rules, offsets, time);
            ZoneOffsetTransition change = rules.previousTransition(Times.instant(time / 3));
            if (change != null) {
                long at = nanos(change.getInstant());
                for (long edge :
                        new long[] {at, at + nanos(change.getOffsetBefore()), at + nanos(change.getOffsetAfter())}) {
                    check(rules, offsets, edge - 1);
                    check(rules, offsets, edge);
                    check(rules, offsets, edge + random.nextLong(HOUR));
                }
            }
        }
    }

    @Test
    void saturatesAtTheEndsOfTime() {
        assertThat(new ZoneOffsets(ZoneId.of("America/New_York")).toInstant(Long.MAX_VALUE))
                .isEqualTo(Long.MAX_VALUE);
        assertThat(new ZoneOffsets(ZoneId.of("Asia/Tokyo")).toInstant(Long.MIN_VALUE))
                .isEqualTo(Long.MIN_VALUE);
    }

    @Test
    void knowsWhetherTheOffsetEverChanges() {
        assertThat(new ZoneOffsets(ZoneId.of("UTC")).isFixed()).isTrue();
        assertThat(new ZoneOffsets(ZoneOffset.ofHours(-3)).isFixed()).isTrue();
        assertThat(new ZoneOffsets(ZoneId.of("Europe/Paris")).isFixed()).isFalse();
    }

    private static void check(ZoneRules rules, ZoneOffsets offsets, long time) {
        Instant instant = Times.instant(time);
        assertEquals(nanos(rules.getOffset(instant)), offsets.offsetNanosAt(time), instant::toString);
        assertEquals(nanos(rules.getStandardOffset(instant)), offsets.standardOffsetNanosAt(time), instant::toString);

        LocalDateTime local = LocalDateTime.ofInstant(instant, ZoneOffset.UTC);
        Instant expected = rules.getValidOffsets(local).isEmpty()
                ? rules.getTransition(local).getInstant()
                : local.toInstant(rules.getValidOffsets(local).get(0));
        assertEquals(nanos(expected), offsets.toInstant(time), local::toString);
    }

    private static long nanos(ZoneOffset offset) {
        return offset.getTotalSeconds() * Times.SECOND;
    }

    private static long nanos(Instant instant) {
        return Duration.between(Instant.EPOCH, instant).toNanos();
    }
}
