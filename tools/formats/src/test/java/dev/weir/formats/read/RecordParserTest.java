package dev.weir.formats.read;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.Schema;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RecordParserTest {
    private final Schema.Builder fields = Schema.builder();
    private final Binding.Builder binding = Binding.builder();
    private final InputOptions.Builder options = InputOptions.builder();

    @Test
    void pathsReachIntoObjectsArraysAndDottedKeys() {
        for (String path : List.of("d.t", "d.T", "a.b", "d.bids.1.0", "d.bids", "d")) {
            binding.field(fields.text(path), path);
        }
        assertThat(parse("{\"a.b\":\"ü\",\"d\":{\"t\":1,\"T\":2.50,\"bids\": [[1],[\"7\"]] }}"))
                .containsExactly(
                        "set d.t 1",
                        "set d.T 2.50",
                        "set a.b ü",
                        "set d.bids.1.0 7",
                        "set d.bids [[1],[\"7\"]]",
                        "set d {\"t\":1,\"T\":2.50,\"bids\": [[1],[\"7\"]] }");
    }

    @Test
    void companionsAreSetOnlyByTheirOwnTokens() {
        binding.jsonNumber(fields.decimal("n"), "v").jsonBoolean(fields.bool("b"), "v");
        assertThat(parse("{\"v\":1.50}")).containsExactly("set n 150 2");
        assertThat(parse("{\"v\":true}")).containsExactly("set b true");
        assertThat(parse("{\"v\":\"1.50\"}")).isEmpty();
        assertThat(parse("{\"v\":NaN}")).isEmpty();
        assertThat(parse("m v=12i")).containsExactly("set n 12 0");
    }

    @Test
    void eachTypeTakesItsOwnValues() {
        binding.field(fields.integer("i"), "v").field(fields.real("d"), "v").field(fields.bool("b"), "v");
        assertThat(parse("{\"v\":\"1.0e2\"}"))
                .containsExactly("set i 100", "set d 100.0", "bad b column v: '1.0e2' is neither true nor false");
        assertThat(parse("{\"v\":0.5}")).contains("bad i column v: '0.5' is not a 64-bit integer");
    }

    @Test
    void lineProtocolIsUnescaped() {
        binding.time("time");
        for (String name : List.of("measurement", "a b", "s", "ok")) {
            binding.field(fields.text(name), name);
        }
        assertThat(parse("c\\,pu,a\\ b=x\\=y s=\"q \\\"r\\\", z\",ok=T 1578431517778522001"))
                .containsExactly(
                        "time 1578431517778522001",
                        "set measurement c,pu",
                        "set a b x=y",
                        "set s q \"r\", z",
                        "set ok true");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "1711360801|2024-03-25T10:00:01Z",
                "1711360801000001|2024-03-25T10:00:01.000001Z",
                "-1.5|1969-12-31T23:59:58.500Z",
                "1.711360801E+12|2024-03-25T10:00:01Z",
                "1,711,360,801|2024-03-25T10:00:01Z",
                "9:30:00.25|1970-01-01T09:30:00.250Z",
                "2024-03-25|2024-03-25T00:00:00Z",
                "3/25/24 12:05 AM|2024-03-25T00:05:00Z",
                "04/04/2024|2024-04-04T00:00:00Z",
                "2024-03-25 10:00:01 UTC|2024-03-25T10:00:01Z",
                "2024-03-25 10:00:01+02|2024-03-25T08:00:01Z",
                "2024-03-25T10:00+01:00[Europe/Paris]|2024-03-25T09:00:00Z",
                "2262-04-11T23:47:16.854775807Z|2262-04-11T23:47:16.854775807Z",
                "1677-09-21T00:12:43.145224193Z|1677-09-21T00:12:43.145224193Z"
            })
    void readsTime(String text, Instant expected) {
        binding.time("t");
        assertThat(parse("{\"t\":\"" + text + "\"}"))
                .containsExactly(
                        "time " + Duration.between(Instant.EPOCH, expected).toNanos());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "2262-04-11T23:47:16.854775808Z",
                "1677-09-21T00:12:43Z",
                "9999-12-31",
                "99999999999",
                "99999999999999999999",
                "2023-02-29",
                "2024-03-25 25:00",
                "2024-03-25 13:00 PM",
                "2024-03-25 10:00 XYZ",
                "24-03-25",
                "13/13/2024",
                "1e99"
            })
    void refusesTime(String text) {
        binding.time("t");
        assertThat(parse("{\"t\":\"" + text + "\"}"))
                .singleElement()
                .asString()
                .startsWith("bad ")
                .contains(text);
    }

    @ParameterizedTest
    @ValueSource(strings = {"YYYY-MM-dd HH:mm", "yyyy-MM-dd hh:mm"})
    void aPatternThatLosesPartOfTheTimeIsRefused(String pattern) {
        binding.time("t");
        options.timeFormat(pattern);
        assertThat(parse("{\"t\":\"2024-03-25 10:00\"}"))
                .singleElement()
                .asString()
                .contains("only part of a time");
    }

    @Test
    void theContextCarriesWhatWasDetected() {
        binding.time("t&=, +%");
        options.columns(List.of("k", "t&=, +%"));
        RecordParser first = RecordParser.create(options.build(), binding.build(), "");
        parse(first, "a;1711360801000");
        RecordParser second = RecordParser.create(InputOptions.builder().build(), binding.build(), first.context());
        assertThat(parse(second, "a;5\n")).containsExactly("time 5000000");
        assertThat(Columns.ofContext(second.context()).orElseThrow().names()).containsExactly("k", "t&=, +%");
        assertThat(Columns.ofContext("another producer's note")).isEmpty();
    }

    @Test
    void aStrayFirstMessageDecidesNothing() {
        binding.field(fields.text("k"), "k");
        RecordParser parser = RecordParser.create(options.build(), binding.build(), "");
        assertThat(parse(parser, "hello")).singleElement().asString().startsWith("malformed");
        assertThat(parse(parser, "{\"k\":\"a\"}")).containsExactly("set k a");
    }

    private List<String> parse(String record) {
        return parse(RecordParser.create(options.build(), binding.build(), ""), record);
    }

    private static List<String> parse(RecordParser parser, String record) {
        RecordedEvent recorded = new RecordedEvent();
        byte[] bytes = ("###" + record + "###").getBytes(UTF_8);
        parser.parse(bytes, 3, bytes.length - 6, recorded.event);
        return recorded.calls;
    }
}
