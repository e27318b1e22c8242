package dev.weir.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.weir.Query;
import dev.weir.parquet.internal.Disk;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ParquetInputTest {
    @TempDir
    Path temp;

    static List<String> lines(Path file) throws IOException {
        try (InputStream in = ParquetInput.jsonLines(file, done -> {})) {
            return new String(in.readAllBytes(), UTF_8).lines().toList();
        }
    }

    @Test
    void numbersKeepEveryDigit() throws Exception {
        assertThat(
                        row(
                                "-128::INT2, 4294967295::UINTEGER, 18446744073709551615::UBIGINT, 0.1::FLOAT, 2e23::DOUBLE, 'nan'::DOUBLE, '-inf'::FLOAT, true, NULL::INT"))
                .isEqualTo("-128,4294967295,18446744073709551615,0.1,2.0E23,'NaN','-Infinity',true,null");
        assertThat(
                        row(
                                "-1.50::DECIMAL(4,2), 100::DECIMAL(18,3), 100::DECIMAL(9,0), 0::DECIMAL(38,18), -12345678901234567890.000000000000000001::DECIMAL(38,18)"))
                .isEqualTo("-1.5,100,100,0,-12345678901234567890.000000000000000001");
    }

    @Test
    void timesHaveAZoneOnlyIfTheFileGivesThemOne() throws Exception {
        assertThat(
                        row(
                                "'1969-12-31 23:59:59.5+00'::TIMESTAMPTZ, '2024-03-01 10:00:00.123456789'::TIMESTAMP_NS, '2024-03-01 10:00'::TIMESTAMP_MS, '2024-02-29'::DATE, '09:30'::TIME"))
                .isEqualTo(
                        "'1969-12-31T23:59:59.500Z','2024-03-01T10:00:00.123456789','2024-03-01T10:00:00','2024-02-29','09:30:00'");
    }

    @Test
    void textStaysOnItsLine() throws Exception {
        assertThat(
                        row(
                                "'é' || chr(10) || '\\', '007', 'abc'::BLOB, '\\xFF\\x00'::BLOB, 'f0000000-0000-0000-0000-000000000001'::UUID"))
                .isEqualTo("'é\\n\\\\','007','abc','\\\\xff00','f0000000-0000-0000-0000-000000000001'");
    }

    @Test
    void nestedValuesBecomeObjectsAndArrays() throws Exception {
        assertThat(row("{p: 1.5, q: [{r: 1}, NULL]}, [[1, NULL], []], MAP {7: 'x', 8: NULL}, NULL::INT[]"))
                .isEqualTo("{'p':1.5,'q':[{'r':1},null]},[[1,null],[]],{'7':'x','8':null},null");
    }

    @ParameterizedTest
    @ValueSource(strings = {"uncompressed", "snappy", "gzip", "zstd, PARQUET_VERSION v2", "lz4_raw"})
    void readsEveryRowGroup(String compression) throws Exception {
        Path file = write(
                "SELECT range AS n, 'k' || range % 3 AS k FROM range(5000)",
                "ROW_GROUP_SIZE 2048, COMPRESSION " + compression);

        assertThat(lines(file))
                .isEqualTo(IntStream.range(0, 5000)
                        .mapToObj(n -> "{\"n\":" + n + ",\"k\":\"k" + n % 3 + "\"}")
                        .toList());
    }

    @Test
    void aFileMayHaveNoRows() throws Exception {
        assertThat(lines(write("SELECT 1 AS n WHERE false", "COMPRESSION zstd")))
                .isEmpty();
    }

    @Test
    void namesACompressionThatItLacks() throws Exception {
        Path file = write("SELECT 1 AS n", "COMPRESSION brotli");

        assertThatIOException().isThrownBy(() -> lines(file)).withMessageContaining("BROTLI");
    }

    @Test
    void damageIsAnError() throws Exception {
        Query query = Counts.query(Query.Mode.APPEND);
        Counts.run(temp.resolve("state"), query, ParquetOutput.to(temp).sink(query), 2000, true);
        Path file = Disk.list(temp, "*.parquet").get(0);
        byte[] bytes = Files.readAllBytes(file);

        Path cut = Files.write(temp.resolve("cut"), Arrays.copyOf(bytes, bytes.length - 1));
        assertThatIOException().isThrownBy(() -> lines(cut)).withMessageContaining("footer");
        String lastByteOfColumn = "SELECT data_page_offset + total_compressed_size - 1 FROM parquet_metadata('" + file
                + "') WHERE path_in_schema = 'total'";
        bytes[Integer.parseInt(Duck.run(lastByteOfColumn).get(0))] ^= 1;
        Path flipped = Files.write(temp.resolve("flipped"), bytes);
        assertThatIOException().isThrownBy(() -> lines(flipped)).withMessageContaining("CRC");
    }

    /** The values of one row that DuckDB wrote, with single quotes for double ones. */
    private String row(String values) throws Exception {
        Path file = write("FROM (VALUES (" + values + "))", "COMPRESSION snappy");
        String line = String.join("\n", lines(file));
        return line.substring(1, line.length() - 1)
                .replaceAll("\"col\\d+\":", "")
                .replace('"', '\'');
    }

    private Path write(String query, String options) throws Exception {
        Path file = temp.resolve("in.parquet");
        Duck.run("COPY (" + query + ") TO '" + file + "' (" + options + ")");
        return file;
    }
}
