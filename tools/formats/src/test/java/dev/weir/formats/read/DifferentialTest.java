package dev.weir.formats.read;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.formats.internal.json.JsonExtractor;
import dev.weir.formats.internal.record.Extractor;
import dev.weir.formats.internal.record.RecordBlock;
import dev.weir.formats.internal.text.Text;
import dev.weir.formats.internal.value.ColumnConventions;
import dev.weir.formats.internal.value.Facts;
import dev.weir.formats.internal.value.NumberReader;
import dev.weir.formats.internal.value.TimeFormat;
import dev.weir.formats.internal.value.TimeReader;
import dev.weir.internal.codec.TimeParser;
import dev.weir.internal.value.ZoneOffsets;
import java.io.IOException;
import java.io.StringReader;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVRecord;
import org.apache.commons.csv.QuoteMode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds the hand-written parsers to commons-csv, BigDecimal and java.time. */
class DifferentialTest {
    private final Random random = new Random(20240325);

    @Test
    void cellsAreThoseOfCommonsCsv() throws IOException {
        for (int round = 0; round < 300; round++) {
            char delimiter = ",;\t|".charAt(random.nextInt(4));
            CSVFormat format = CSVFormat.RFC4180
                    .builder()
                    .setDelimiter(delimiter)
                    .setRecordSeparator(List.of("\n", "\r\n", "\r").get(random.nextInt(3)))
                    .setQuoteMode(random.nextInt(4) == 0 ? QuoteMode.ALL : QuoteMode.MINIMAL)
                    .get();
            int width = 2 + random.nextInt(round % 10 == 0 ? 150 : 6);
            List<String> names =
                    IntStream.range(0, width).mapToObj(i -> "c" + i).toList();
            String alphabet = random.nextBoolean() ? "abc019 .!é€" : "ab,;\t|\"\"\n\r é#";
            StringBuilder text = new StringBuilder();
            format.printRecord(text, names.toArray());
            // Under the header, a row of words alone would be a caption.
            format.printRecord(text, IntStream.range(0, width).boxed().toArray());
            for (int row = 0; row < 30; row++) {
                format.printRecord(
                        text,
                        IntStream.range(0, width)
                                .mapToObj(i -> (i == 1 ? "x" : "") + word(alphabet, 12))
                                .toArray());
            }
            List<List<String>> expected = format.parse(new StringReader(text.toString())).stream()
                    .skip(1)
                    .map(CSVRecord::toList)
                    .toList();
            assertThat(cells(text.toString(), names, round))
                    .as("round %d", round)
                    .isEqualTo(expected);
        }
    }

    @Test
    void numbersAreThoseOfBigDecimal() {
        NumberReader reader = new NumberReader();
        for (int round = 0; round < 60_000; round++) {
            String text = round % 4 == 0 ? word("0123456789.-+eE", 7) : numeral();
            boolean trailingMinus = text.matches("[\\d.].*-");
            BigDecimal expected = exactOrRounded(trailingMinus ? "-" + text.substring(0, text.length() - 1) : text);
            byte[] bytes = (text + word("0.,", 12)).getBytes(UTF_8);
            assertThat(reader.read(bytes, 0, text.length(), (byte) '.'))
                    .as(text)
                    .isEqualTo(expected != null);
            if (expected != null) {
                assertThat(BigDecimal.valueOf(reader.mantissa, reader.scale))
                        .as(text)
                        .isEqualByComparingTo(expected);
                assertThat(reader.toDouble()).as(text).isEqualTo(Double.parseDouble(expected.toString()));
            }
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "uuuu-MM-dd'T'HH:mm:ss.SSSSSSSSSXXX",
                "uuuu-MM-dd HH:mm:ss.SSSxx",
                "uuuu-MM-dd HH:mm:ss xxx",
                "uuuu-MM-dd HH:mm:ss",
                "uuuu-MM-dd'T'HH:mm",
                "uuuu-MM-dd HH:mm:ss.SSSSSSSS",
                "uuuuMMdd-HH:mm:ss.SSSSSS",
                "uuuuMMdd'T'HHmmssXX",
                "uuuu/MM/dd HH:mm:ss,SSS",
                "dd.MM.uuuu HH:mm:ss",
                "d/M/uuuu h:mm:ss a",
                "uuuu-MM-dd hh:mm:ss a",
                "dd-MMM-uuuu HH:mm:ss",
                "EEE, d MMM uuuu HH:mm:ss xx",
                "MMMM d, uuuu h:mm a",
                "dd/MMM/uuuu:HH:mm:ss xx"
            })
    void timesAreThoseOfJavaTime(String pattern) {
        for (String zoneName : List.of("UTC", "America/New_York", "Australia/Lord_Howe")) {
            ZoneId zone = ZoneId.of(zoneName);
            DateTimeFormatter format = DateTimeFormatter.ofPattern(pattern, Locale.ENGLISH);
            ColumnConventions conventions = new Facts().of("t");
            conventions.dateOrder = TimeParser.DAY_FIRST;
            TimeReader reader = new TimeReader("t", conventions, TimeFormat.DETECTED, new ZoneOffsets(zone), false);
            Instant time = Instant.EPOCH;
            for (int round = 0; round < 2000; round++) {
                time = round % 40 == 0
                        ? nearClockChange(zone)
                        : time.plusNanos(random.nextLong(300_000_000_000L) >> random.nextInt(6));
                String text = format.format(time.atOffset(ZoneOffset.ofTotalSeconds(round / 40 % 3 * 19_800 - 19_800)));
                Instant expected = pattern.toLowerCase(Locale.ROOT).contains("x")
                        ? OffsetDateTime.parse(text, format).toInstant()
                        : LocalDateTime.parse(text, format).atZone(zone).toInstant();
                byte[] bytes = text.getBytes(UTF_8);
                assertThat(reader.read(bytes, 0, bytes.length)).as(text).isNull();
                assertThat(Instant.EPOCH.plusNanos(reader.nanos)).as(text).isEqualTo(expected);
            }
        }
    }

    @Test
    void epochsAreThoseOfBigDecimal() {
        List<String> units = List.of("ns", "us", "ms", "s");
        for (int round = 0; round < 20_000; round++) {
            int unit = random.nextInt(4);
            long nanos = random.nextLong();
            byte[] bytes = BigDecimal.valueOf(nanos, 3 * unit).toPlainString().getBytes(UTF_8);
            TimeReader reader = new TimeReader(
                    "t", new Facts().of("t"), TimeFormat.of(units.get(unit)), new ZoneOffsets(ZoneOffset.UTC), false);
            assertThat(reader.read(bytes, 0, bytes.length)).isNull();
            assertThat(reader.nanos).isEqualTo(nanos);
        }
    }

    @Test
    void theShortWayThroughJsonAgreesWithJackson() {
        List<String> columns = List.of("a", "b.c", "b", "d.1", "é");
        byte[] sample = "{\"a\": -1.5e3, \"x\":[1,{\"y\":\"q\\n\"},null], \"b\":{\"c\":\"text\",\"e\":true},\"é\":0}"
                .getBytes(UTF_8);
        byte[] likely = "{}[]\",:\\ \t-+.e019adn\1".getBytes(UTF_8);
        Extractor quick = JsonExtractor.create(columns, List.of());
        Extractor slow = JsonExtractor.create(columns, List.of());
        int sound = 0;
        for (int round = 0; round < 50_000; round++) {
            byte[] record = sample.clone();
            for (int edits = random.nextInt(3); edits > 0; edits--) {
                int at = random.nextInt(1, record.length);
                record[at] = record[at] < 0 ? record[at] : likely[random.nextInt(likely.length)];
            }
            // An escape in a key sends a record the long way.
            String text = new String(record, UTF_8);
            List<String> expected = valuesOf(slow, ("{\"\\u007a\":0," + text.substring(1)).getBytes(UTF_8));
            assertThat(valuesOf(quick, record)).as(text).isEqualTo(expected);
            sound += expected.isEmpty() ? 0 : 1;
        }
        assertThat(sound).isBetween(10_000, 40_000);
    }

    @Test
    void soDoesALineWithTheShapeOfTheOneBefore() {
        List<String> columns = List.of("a", "b", "absent");
        byte[] sample = ("{\"a\": -10.5e3,\"a key that is long\":\"some text\",\"b\":\"x\"}\n" + " ".repeat(16))
                .getBytes(UTF_8);
        int length = sample.length - 17;
        byte[] likely = "{}[]\",:\\ \n-+.e019ab\1".getBytes(UTF_8);
        JsonExtractor quick = (JsonExtractor) JsonExtractor.create(columns, List.of());
        Extractor full = JsonExtractor.create(columns, List.of());
        RecordBlock block = new RecordBlock(columns.size(), 1);
        assertThat(quick.extractAlone(sample, 0, length)).isNull();
        int taken = 0;
        for (int round = 0; round < 20_000; round++) {
            byte[] line = sample.clone();
            line[random.nextInt(length)] = likely[random.nextInt(likely.length)];
            block.clear(line);
            if (quick.addLine(line, 0, line.length, block) >= 0) {
                taken++;
                List<String> found = IntStream.range(0, columns.size())
                        .mapToObj(i -> block.types[i][0] == Extractor.NULL
                                ? "null"
                                : block.types[i][0] + Text.decode(line, block.starts[i][0], block.ends[i][0]))
                        .toList();
                assertThat(found).as(new String(line, UTF_8)).isEqualTo(valuesOf(full, Arrays.copyOf(line, length)));
            }
        }
        assertThat(taken).isBetween(2000, 10_000);
    }

    private static List<String> valuesOf(Extractor values, byte[] record) {
        return values.extractAlone(record, 0, record.length) != null
                ? List.of()
                : IntStream.range(0, values.types.length)
                        .mapToObj(i -> values.types[i] == Extractor.NULL
                                ? "null"
                                : values.types[i] + Text.decode(values.bytes, values.starts[i], values.ends[i]))
                        .toList();
    }

    private Instant nearClockChange(ZoneId zone) {
        Instant any = Instant.ofEpochSecond(random.nextLong(-2_000_000_000L, 4_000_000_000L));
        var change = zone.getRules().nextTransition(any);
        return change == null
                ? any
                : change.getDateTimeBefore().toInstant(ZoneOffset.UTC).minusSeconds(random.nextInt(2000));
    }

    private static List<List<String>> cells(String text, List<String> names, int seed) {
        InputOptions options = InputOptions.builder().mentioned(names).build();
        RecordReader reader = new RecordReader("in", new Trickle(text.getBytes(UTF_8), seed, 1 + seed * seed), options);
        List<List<String>> rows = new ArrayList<>();
        Extractor values = null;
        for (boolean found = reader.next(); found || !reader.hasEnded(); found = reader.next()) {
            if (found) {
                values = values == null ? reader.layout().newExtractor(names, "in") : values;
                assertThat(values.extract(reader.buffer(), reader.framer())).isNull();
                List<String> row = new ArrayList<>();
                for (int i = 0; i < names.size(); i++) {
                    row.add(Text.decode(values.bytes, values.starts[i], values.ends[i]));
                }
                rows.add(row);
            }
        }
        return rows;
    }

    private static BigDecimal exactOrRounded(String text) {
        BigDecimal exact;
        try {
            exact = new BigDecimal(text);
        } catch (NumberFormatException notANumber) {
            return null;
        }
        if (Math.abs(exact.scale()) > 1000) {
            return null;
        }
        boolean isLong =
                exact.stripTrailingZeros().scale() <= 0 && exact.toBigInteger().bitLength() < 64;
        return isLong ? exact : exact.round(new MathContext(18, RoundingMode.HALF_EVEN));
    }

    private String numeral() {
        String digits = List.of("0123456789", "09", "05").get(random.nextInt(3));
        if (random.nextInt(10) == 0) {
            return Long.toString(random.nextBoolean() ? random.nextLong() : Long.MIN_VALUE + random.nextInt(3) - 1);
        }
        return word("-+", 1)
                + word(digits, 22)
                + (random.nextBoolean() ? "." + word(digits, 22) : "")
                + (random.nextInt(4) == 0 ? "e" + (random.nextInt(80) - 40) : "");
    }

    private String word(String alphabet, int longest) {
        StringBuilder word = new StringBuilder();
        for (int length = random.nextInt(longest + 1); length > 0; length--) {
            word.append(alphabet.charAt(random.nextInt(alphabet.length())));
        }
        return word.toString();
    }
}
