package dev.weir.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.cli.internal.Console;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.io.TempDir;

/** Runs commands in this process, on files in a directory of the test's own. */
abstract class CommandTest {
    static final String COUNTS = "SELECT window_start, k, count(*) AS n GROUP BY k, tumble(t, '10s')";
    static final String CANDLES = "SELECT window_start, symbol, first(price), max(price), sum(quantity), "
            + "approx_count_distinct(id) GROUP BY symbol, tumble(timestamp, '1s')";

    @TempDir
    Path dir;

    record Result(int status, String out, String err) {
        Result succeeds() {
            assertThat(status).as(err).isZero();
            return this;
        }

        Result fails(int expected, String... words) {
            assertThat(status).as(err).isEqualTo(expected);
            assertThat(err).contains(words).doesNotContain("\tat ", "Exception");
            return this;
        }

        List<String> rows() {
            return out.lines().skip(1).toList();
        }
    }

    static Result weir(Object... args) {
        return weirReading("", args);
    }

    static Result weirReading(String input, Object... args) {
        var out = new ByteArrayOutputStream();
        var err = new ByteArrayOutputStream();
        var console = new Console(new ByteArrayInputStream(input.getBytes(UTF_8)), out, err, false, false);
        int status = Main.run(console, words(args));
        return new Result(status, out.toString(UTF_8), err.toString(UTF_8));
    }

    /** The arguments as text, with nested arrays spliced in. */
    static String[] words(Object... args) {
        return Arrays.stream(args)
                .flatMap(arg -> arg instanceof Object[] more ? Arrays.stream(words(more)) : Stream.of(arg.toString()))
                .toArray(String[]::new);
    }

    Path file(String name, String... lines) throws IOException {
        return Files.writeString(dir.resolve(name), String.join("\n", lines) + "\n");
    }

    Path trades(int events, Object... options) throws IOException {
        return Files.writeString(
                dir.resolve("trades.csv"),
                weir("generate", "trades", "--events", events, options)
                        .succeeds()
                        .out());
    }

    static void flipAByte(Path file, long at) throws IOException {
        try (var bytes = new RandomAccessFile(file.toFile(), "rw")) {
            bytes.seek(at);
            int old = bytes.read();
            bytes.seek(at);
            bytes.write(old ^ 0x10);
        }
    }

    static Map<Path, Long> checksums(Path directory) throws IOException {
        var sums = new TreeMap<Path, Long>();
        try (var files = Files.walk(directory)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                var sum = new CRC32C();
                sum.update(Files.readAllBytes(file));
                sums.put(file, sum.getValue());
            }
        }
        return sums;
    }
}
