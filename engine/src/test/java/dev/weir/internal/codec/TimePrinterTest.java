package dev.weir.internal.codec;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.internal.value.ZoneOffsets;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TimePrinterTest {
    @ParameterizedTest
    @ValueSource(strings = {"UTC", "America/New_York", "Australia/Lord_Howe", "Europe/Amsterdam", "-09:30"})
    void agreesWithJavaTime(String zoneName) {
        ZoneId zone = ZoneId.of(zoneName);
        TimePrinter times = new TimePrinter(new ZoneOffsets(zone));
        Random random = new Random(1);
        long[] units = {1, 1_000, 1_000_000, 1_000_000_000, 86_400_000_000_000L};
        LongStream spread = random.longs(30_000).map(nanos -> nanos - nanos % units[random.nextInt(units.length)]);
        LongStream changes = zone.getRules().getTransitions().stream()
                .mapToLong(change -> change.toEpochSecond() * 1_000_000_000)
                .flatMap(nanos -> LongStream.of(nanos, nanos - 1));
        LongStream.concat(LongStream.concat(changes, spread), LongStream.of(Long.MIN_VALUE, Long.MAX_VALUE, 0, -1))
                .forEach(nanos -> {
                    OffsetDateTime time = OffsetDateTime.ofInstant(Instant.ofEpochSecond(0, nanos), zone);
                    String local =
                            time.toLocalDateTime().toInstant(ZoneOffset.UTC).toString();
                    assertThat(new String(times.text, 0, times.print(nanos), StandardCharsets.US_ASCII))
                            .isEqualTo(local.replace("Z", time.getOffset().getId()));
                });
    }
}
