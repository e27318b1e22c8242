package dev.weir.internal.expr;

import static dev.weir.internal.expr.Batch.FAILED_CAST;
import static dev.weir.internal.expr.Batch.decimal;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.weir.internal.plan.Calls;
import dev.weir.internal.plan.Node;
import dev.weir.internal.plan.Op;
import dev.weir.internal.value.Type;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CastsTest {
    @Test
    void oneConvertsBetweenAllTypesButText() {
        List<Object> ones = List.of(1L, decimal("1"), 1.0, true, Instant.ofEpochSecond(0, 1));
        List<Object> zeros = List.of(0L, decimal("0"), 0.0, false, Instant.EPOCH);
        for (List<Object> values : List.of(ones, zeros)) {
            for (Object expected : values) {
                assertThat(cast(Batch.typeOf(expected), values.toArray())).containsOnly(expected);
            }
        }
    }

    @Test
    void toInteger() {
        assertThat(cast(Type.INTEGER, " -12.9\t", decimal("-12.99"), -12.5, "-1.2e1", "-120E-1"))
                .containsOnly(-12L);
        assertThat(cast(Type.INTEGER, "-9223372036854775808.9", -0x1p63)).containsOnly(Long.MIN_VALUE);
        assertThat(cast(Type.INTEGER, "+1e18", "1e-99999999999", "0e99999999999"))
                .containsExactly(1_000_000_000_000_000_000L, 0L, 0L);
        assertThat(cast(
                        Type.INTEGER,
                        "",
                        " ",
                        "x",
                        "9223372036854775808",
                        "1e99999999999",
                        decimal("1e19"),
                        0x1p63,
                        Double.NaN))
                .containsOnly(FAILED_CAST);
    }

    @Test
    void toDecimal() {
        assertThat(cast(Type.DECIMAL, " 1.50 ", ".5", "5.", 0.1, -1e-5, Long.MIN_VALUE))
                .containsExactly(
                        decimal("1.50"),
                        decimal("0.5"),
                        decimal("5"),
                        decimal("0.1"),
                        decimal("-0.00001"),
                        decimal("-9223372036854775808"));
        assertThat(cast(Type.DECIMAL, "NaN", "1e1001", "1e-1001", Double.NaN, Double.NEGATIVE_INFINITY))
                .containsOnly(FAILED_CAST);
    }

    @Test
    void toDouble() {
        assertThat(cast(Type.DOUBLE, " 2.5e-1", "1e-999", "NaN", "Infinity", "-inf", decimal("0.1")))
                .containsExactly(0.25, 0.0, Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, 0.1);
        assertThat(cast(Type.DOUBLE, "1d", "1e309", decimal("-1e309"))).containsOnly(FAILED_CAST);
    }

    @Test
    void toBoolean() {
        assertThat(cast(Type.BOOLEAN, " TRUE ", "t", "yes", "1", -3L, decimal("0.01"), 0.5))
                .containsOnly(true);
        assertThat(cast(Type.BOOLEAN, "False", "N", "0", decimal("0.00"), -0.0)).containsOnly(false);
        assertThat(cast(Type.BOOLEAN, "", "truth", "2")).containsOnly(FAILED_CAST);
    }

    @Test
    void toText() {
        assertThat(cast(Type.TEXT, -7L, decimal("1.50"), decimal("1e3"), 3.0, true, false, "same"))
                .containsExactly("-7", "1.50", "1000", "3.0", "true", "false", "same");
    }

    @ParameterizedTest
    @CsvSource({
        "2024-01-15, 2024-01-15T05:00:00Z",
        "' 2024-07-15 09:30 ', 2024-07-15T13:30:00Z",
        "2024-02-29T09:30:01.5Z, 2024-02-29T09:30:01.500Z",
        "'2024-01-15t09:30:01,1234567899z', 2024-01-15T09:30:01.123456789Z",
        "2024-01-15T09:30:00+0530, 2024-01-15T04:00:00Z",
        "2024-01-15 09:30:00 -03, 2024-01-15T12:30:00Z",
        "2024-03-10T02:30:00, 2024-03-10T07:30:00Z",
        "2024-11-03T01:30:00, 2024-11-03T05:30:00Z",
        "1677-09-21T00:12:43.145224192Z, 1677-09-21T00:12:43.145224192Z",
        "2262-04-11T19:47:16.854775807, 2262-04-11T23:47:16.854775807Z"
    })
    void readsATimeInNewYork(String text, Instant expected) {
        assertThat(new Batch(ZoneId.of("America/New_York")).apply(Op.CAST, Type.TIMESTAMP, text))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "noon",
                "2024",
                "2023-02-29",
                "2024-13-01",
                "2024-00-10",
                "2024-01-00",
                "2024-01-15T",
                "2024-01-15T24:01",
                "09:30",
                "03/04/2024",
                "2024-01-15 09:30 CST",
                "2024-01-15T09:60",
                "2024-01-15T09:30:00.",
                "2024-01-15T09:30+",
                "2024-01-15x",
                "2024-01-15T09:30+05:",
                "2024-01-15T09:30+19",
                "2024-01-15T09:30Zx",
                "0000-01-01",
                "9999-12-31",
                "1677-09-21T00:12:43.145224191Z",
                "2262-04-11T23:47:16.854775808Z"
            })
    void refusesWhatIsNotATime(String text) {
        assertThat(cast(Type.TIMESTAMP, text)).containsOnly(FAILED_CAST);
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTC", "America/New_York", "Europe/London", "Australia/Lord_Howe", "-09:30"})
    void writesAndReadsTimesAsJavaTimeDoes(String name) {
        ZoneId zone = ZoneId.of(name);
        Batch batch = new Batch(zone);
        Node.Field time = batch.field(Type.TIMESTAMP);
        Node.Field text = batch.field(Type.TEXT);
        Random random = new Random(8601);
        for (int i = 0; i < 5_000; i++) {
            long unit = (long) Math.pow(1000, random.nextInt(4));
            Instant instant = Instant.ofEpochSecond(0, random.nextLong() / unit * unit);
            ZonedDateTime zoned = instant.atZone(zone);
            String expected = iso(zoned);
            batch.fill(time, instant, instant);
            batch.fill(text, expected, zoned.toLocalDateTime().toString());
            assertEquals(List.of(expected, expected), batch.run(Calls.cast(time, Type.TEXT), 2));
            assertEquals(
                    List.of(instant, zoned.withEarlierOffsetAtOverlap().toInstant()),
                    batch.run(Calls.cast(text, Type.TIMESTAMP), 2));
        }
    }

    private static String iso(ZonedDateTime time) {
        int nanos = time.getNano();
        int digits = nanos == 0 ? 0 : nanos % 1_000_000 == 0 ? 3 : nanos % 1_000 == 0 ? 6 : 9;
        String fraction = digits == 0 ? "" : "." + "S".repeat(digits);
        return DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss" + fraction + "XXXXX", Locale.ROOT)
                .format(time);
    }

    private static List<Object> cast(Type type, Object... values) {
        return Arrays.stream(values)
                .map(value -> Batch.call(Op.CAST, type, value))
                .toList();
    }
}
