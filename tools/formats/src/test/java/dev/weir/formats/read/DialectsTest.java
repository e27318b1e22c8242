package dev.weir.formats.read;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** One small table, saved in the ways that people and programs save it. */
class DialectsTest {
    private static final String CLEAN = "t,k,v\n1711360801,Zürich,1234.5\n1711360802,b,2\n";
    private static final String JSON_1 = "{\"t\":1711360801,\"k\":\"Zürich\",\"v\":1234.5}";
    private static final String JSON_2 = "{\"v\":\"2\",\"t\":\"1711360802\",\"k\":\"b\"}";
    private static final List<String> ROWS = List.of("2024-03-25T10:00:01Z Zürich 1234.5", "2024-03-25T10:00:02Z b 2");

    @TempDir
    Path directory;

    static Stream<String> spellings() {
        return Stream.of(
                CLEAN.strip(),
                "\uFEFF" + CLEAN.replace("\n", "\r\n"),
                CLEAN.replace('\n', '\r'),
                CLEAN.replace(',', '\t'),
                CLEAN.replace(',', '|'),
                CLEAN.replace(",", ", "),
                CLEAN.replace("\n", ",\n"),
                CLEAN.replace("\n", "\n\n,,\n  \n"),
                CLEAN.replaceAll("([^,\n]+)", "\"$1\""),
                CLEAN.replace("t,k,v", "T ,K,\" V\""),
                CLEAN.replace("1234.5", "\"1,234.5\""),
                CLEAN.replace("1234.5", "\"1234,5\""),
                CLEAN.replace("1234.5", "1'234.50"),
                CLEAN.replace("1234.5", "+1.2345E3"),
                CLEAN.replace(',', ';').replace("1234.5", "1.234,5"),
                CLEAN.replace(',', ';').replace("1234.5", "1\u202F234,5"),
                "sep=:\n" + CLEAN.replace(',', ':'),
                "[Export] of \"25 March, v=1\n\n# by hand\n" + CLEAN,
                ",t,k,v,v\n0,1711360801,Zürich,1234.5,1234.5\n1,1711360802,b,2,2\n",
                JSON_1 + "\r\n\r\n" + JSON_2,
                "\uFEFF[" + JSON_1 + "," + JSON_2 + "]",
                ("[" + JSON_1 + "," + JSON_2 + "]\n").replaceAll("([\\[{,])", "$1\r\n  "),
                (JSON_1 + "\n" + JSON_2).replaceAll("([{,])", "$1\n  "),
                "# a comment\nm,k=Zürich v=1234.5,t=1711360801i\nm,k=b v=2i,t=1711360802u\n");
    }

    @ParameterizedTest
    @MethodSource("spellings")
    void givesTheRowsOfTheCleanFile(String text) throws IOException {
        Reading reading = read(text);
        assertThat(reading.rejects).isEmpty();
        assertThat(reading.rows).isEqualTo(ROWS);
        assertThat(pipe(text.getBytes(UTF_8)).rows).isEqualTo(ROWS);
    }

    @ParameterizedTest
    @ValueSource(strings = {"windows-1252", "UTF-16", "x-UTF-16LE-BOM", "UTF-16LE", "UTF-16BE"})
    void readsEncoding(String charset) {
        assertThat(pipe(CLEAN.getBytes(Charset.forName(charset))).rows).isEqualTo(ROWS);
        assertThat(pipe((JSON_1 + "\n" + JSON_2).getBytes(Charset.forName(charset))).rows)
                .isEqualTo(ROWS);
    }

    @ParameterizedTest
    @ValueSource(strings = {"in.gz", "in.zst", "in.xz"})
    void readsCompressedMembersAndRefusesThemCutOff(String name) throws IOException {
        Path file = directory.resolve(name);
        Compressed.append(file, CLEAN.substring(0, 20));
        Compressed.append(file, CLEAN.substring(20));
        assertThat(new Reading().read(file).rows).isEqualTo(ROWS);
        byte[] bytes = Files.readAllBytes(file);
        assertThat(pipe(bytes).rows).isEqualTo(ROWS);

        byte[] cut = Arrays.copyOf(bytes, bytes.length - 5);
        Files.write(file, cut);
        assertThatThrownBy(() -> new Reading().read(file)).hasMessageContainingAll(name, "cut off");
        assertThatThrownBy(() -> pipe(cut)).isInstanceOf(InputException.class);
    }

    @Test
    void namesColumnsWhereThereIsNoHeader() throws IOException {
        Path file = write(CLEAN.substring(6).replace(',', ';').replace('.', ','));
        assertThat(new Reading()
                        .with(options -> options.columns(List.of("t", "k", "v")))
                        .read(file)
                        .rows)
                .isEqualTo(ROWS);
        assertThatThrownBy(() -> new Reading().read(file)).hasMessageContaining("has no column t");
    }

    @Test
    void rejectsSayWhereAndWhy() throws IOException {
        Reading reading = read(
                "t,k,v\r\n1,\"a\r\nb\",NA\r\n\r\n2,c,abc\r\n3,d\r\n4,e,1,2\r\n5,\"f,1\r\n6,\"g\",1,,\r\nsoon,h,1\r\n");
        assertThat(reading.keys()).containsExactly("a\r\nb", "g");
        assertThat(reading.rejects)
                .containsExactly(
                        "in:5 BAD_VALUE column v: 'abc' is not a number <2,c,abc>",
                        "in:6 MALFORMED the row has 2 cells where the header has 3 <3,d>",
                        "in:7 MALFORMED the row has 4 cells where the header has 3 <4,e,1,2>",
                        "in:8 MALFORMED cell 2 goes on after its closing quote <5,\"f,1>",
                        "in:10 BAD_VALUE column t: 'soon' is not a time; --time-format takes a pattern for it <soon,h,1>");
    }

    @ParameterizedTest
    @ValueSource(strings = {"\u22121234.5", "\"(1,234.50)\"", "1234.5-"})
    void readsANegativeNumber(String text) throws IOException {
        assertThat(read("t,k,v\n1,a," + text).rows).singleElement().asString().endsWith(" -1234.5");
    }

    @Test
    void aStrayZeroByteStaysInItsValue() throws IOException {
        assertThat(read("t,k,v\n1,a\0b,1\n").keys()).containsExactly("a\0b");
        assertThatThrownBy(() -> read("\177ELF\2\1\1\0\0")).hasMessageContaining("not text");
    }

    @Test
    void datesWrittenAsNumbersAreNotTakenForSecondsInSilence() throws IOException {
        assertThat(read("t,k,v\n20240325,a,1\n").warnings)
                .singleElement()
                .asString()
                .contains("yyyyMMdd");
        assertThat(read(CLEAN).warnings).isEmpty();
        Path file = write(CLEAN.replace("1711360801", "45376.41667824074").replace("1711360802", "45376.4166898148"));
        assertThat(new Reading().read(file).warnings).singleElement().asString().contains("--time-format excel");
        assertThat(new Reading().with(options -> options.timeFormat("excel")).read(file).rows)
                .isEqualTo(ROWS);
    }

    @Test
    void timesOfOneMinuteKeepTheirOwnOffsetsAndFaults() throws IOException {
        String times = Stream.of(
                        "01Z", "02.5Z", "03+01:00", "04+02:00", "05", "06.25", "61", "07.x", "08.", "09 PM", "10 AM")
                .map(end -> "2024-03-25T10:00:" + end + ",a,1\n")
                .collect(Collectors.joining());
        Reading reading = read("t,k,v\n" + times);
        assertThat(reading.rows)
                .extracting(row -> row.substring(11, row.indexOf('Z')))
                .containsExactly(
                        "10:00:01",
                        "10:00:02.500",
                        "09:00:03",
                        "08:00:04",
                        "10:00:05",
                        "10:00:06.250",
                        "22:00:09",
                        "10:00:10");
        assertThat(reading.rejects).hasSize(3);
    }

    @Test
    void repeatedColumnsThatDifferAreNotGuessed() throws IOException {
        assertThat(read("t,k,v,v\n1,a,1,2\n").rejects)
                .singleElement()
                .asString()
                .contains("v_1, v_2");
    }

    @Test
    void aDamagedByteInUtf8IsNotTakenForAnotherEncoding() {
        byte[] bytes = CLEAN.getBytes(UTF_8);
        bytes[bytes.length - 4] = (byte) 0xFC;
        assertThat(pipe(bytes).rejects).singleElement().asString().contains(":3 MALFORMED", "not UTF-8");
    }

    @Test
    void aLaterRecordSettlesDayAndMonth() throws IOException {
        String early = "t,k,v\n" + "03/04/2024 10:00,a,1\n".repeat(15_000);
        assertThat(read(early + "03/13/2024 10:00,a,1\n").rows.get(0)).startsWith("2024-03-04");
        assertThat(pipe("t,k,v\n03/04/2024,a,1\n13/04/2024,a,1\n".getBytes(UTF_8))
                        .rows
                        .get(0))
                .startsWith("2024-04-03");
        assertThatThrownBy(() -> read(early)).hasMessageContainingAll("line 2", "03/04/2024", "--time-format");
        assertThat(read("t,k,v\n13/04/2024,a,1\n04/14/2024,a,1\n").rejects)
                .singleElement()
                .asString()
                .contains("another order");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "1;a;1.234/2;a;2,5|1234",
                "1;a;1.234/2;a;2.5|1.234",
                "1;a;1,234/2;a;2.5|1234",
                "1;a;1,234|1.234",
                "1;a;1.234|1.234",
                "1;2.5;1,234|1234"
            })
    void theColumnSettlesItsDecimalMark(String rows, String first) throws IOException {
        assertThat(read("t;k;v\n" + rows.replace('/', '\n')).rows.get(0)).endsWith(" " + first);
    }

    @Test
    void anUnsettledDecimalMarkIsAskedFor() throws IOException {
        assertThatThrownBy(() -> read("t;k;v\n1;2,5;1.234\n")).hasMessageContainingAll("1.234", "--decimal-mark");
        assertThatThrownBy(() -> read("t\tk\tv\n1\ta\t1,234\n")).hasMessageContaining("--decimal-mark");
        assertThat(new Reading()
                        .with(options -> options.decimalMark('.'))
                        .read(directory.resolve("in"))
                        .rows
                        .get(0))
                .endsWith(" 1234");
    }

    @Test
    void brokenJsonSpoilsOnlyItsOwnRecord() throws IOException {
        Reading reading = read("{\"t\": 17\n" + JSON_1 + "\n1\n" + "{\"a\":".repeat(100_000) + "\n" + JSON_2);
        assertThat(reading.rows).isEqualTo(ROWS);
        assertThat(reading.rejects)
                .satisfiesExactly(
                        reject -> assertThat(reject).startsWith("in:1 MALFORMED the JSON is cut off"),
                        reject -> assertThat(reject).startsWith("in:3 MALFORMED the record is not a JSON object"),
                        reject -> assertThat(reject).startsWith("in:4 MALFORMED the JSON is past a limit"));
        assertThatThrownBy(() -> read("[" + JSON_1 + ",\n")).hasMessageContaining("never closed");
    }

    @Test
    void tellsWhichFieldsNoRecordHad() throws IOException {
        assertThat(read("{\"t\":1,\"K\":\"a\",\"v\":null}\n").missing).containsExactly("k");
    }

    @Test
    void limitsAreAboveRealUseAndRefusedClearly() throws IOException {
        assertThat(read("{\"t\":1,\"k\":\"" + "x".repeat(2_000_000) + "\"}\n")
                        .keys()
                        .get(0))
                .hasSize(2_000_000);
        assertThatThrownBy(() -> read("x".repeat(9_000_000))).hasMessageContainingAll("line 1", "3 MiB");
        assertThatThrownBy(() -> read("Title\nt" + ",c".repeat(5000) + "\n")).hasMessageContaining("4096");
        assertThat(read("m,k=a t=1" + ",c=1".repeat(5000) + "\n").keys()).containsExactly("a");
        assertThatThrownBy(() -> read("PK\3\4")).hasMessageContaining("cut off");
        assertThatThrownBy(() -> new Reading().read(directory.resolve("absent")))
                .hasMessageContainingAll("absent", "no such file");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "\n\n", "\uFEFF", "t,k,v", "[]", "[\n]\n"})
    void anInputWithNoRecordsEnds(String text) throws IOException {
        Reading reading = read(text);
        assertThat(reading.rows).isEmpty();
        assertThat(reading.rejects).isEmpty();
        assertThat(reading.ended).isTrue();
    }

    @Test
    void columnsAreKnownBeforeAnyRecordIsFed() throws IOException {
        try (Inputs inputs = Inputs.open(
                List.of(write(" Price ,,v,v\n").toString()),
                InputOptions.builder().build())) {
            Columns columns = inputs.columns().get(0);
            assertThat(columns.names()).containsExactly("Price", "column2", "v_1", "v_2");
            assertThat(columns.resolve("price")).contains("Price");
            assertThat(columns.resolve("v")).contains("v");
            assertThat(columns.resolve("prize")).isEmpty();
        }
        try (Inputs inputs = Inputs.open(
                List.of(write("{\"b\":{\"x\":1}}\n{\"a\":1,\"b\":2}").toString()),
                InputOptions.builder().build())) {
            assertThat(inputs.columns().get(0).names()).containsExactly("b", "a");
        }
    }

    private Path write(String text) throws IOException {
        return Files.writeString(directory.resolve("in"), text);
    }

    private Reading read(String text) throws IOException {
        return new Reading().read(write(text));
    }

    private static Reading pipe(byte[] bytes) {
        return new Reading()
                .with(options -> options.standardInput(new ByteArrayInputStream(bytes)))
                .read("-");
    }
}
