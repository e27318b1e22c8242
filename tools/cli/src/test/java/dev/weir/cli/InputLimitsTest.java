package dev.weir.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;

/** Inputs that are very many, very wide or very long. */
class InputLimitsTest extends CommandTest {
    @Test
    void twoThousandInputsFitInASmallHeapAlsoAfterARestart() throws Exception {
        Object[] inputs = new Object[2000];
        for (int i = 0; i < inputs.length; i++) {
            Path input = dir.resolve("in" + i + (i % 2 == 0 ? ".csv" : ".csv.gz"));
            try (OutputStream file = Files.newOutputStream(input);
                    OutputStream out = i % 2 == 0 ? file : new GZIPOutputStream(file)) {
                out.write("t,k\n1,a\n".getBytes(UTF_8));
            }
            inputs[i] = input;
        }
        Object[] command = {"run", "--state", dir.resolve("state"), COUNTS, inputs};
        try (Child first = Child.start(dir, command, "--available-now")) {
            assertThat(first.status()).as(first.err()).isZero();
        }
        try (Child last = Child.start(dir, (Object) command)) {
            assertThat(last.status()).as(last.err()).isZero();
            assertThat(last.out.lines()).endsWith("1970-01-01T00:00:00Z,a,2000");
        }
    }

    @Test
    void selectingEveryJsonFieldNamesTheLimitThatHolds() throws IOException {
        assertThat(weir("run", "SELECT *", wide(1365)).succeeds().rows())
                .containsExactly(
                        IntStream.range(0, 1365).mapToObj(Integer::toString).collect(Collectors.joining(",")));
        for (int fields : new int[] {1366, 5000}) {
            weir("run", "SELECT *", wide(fields)).fails(2, "at most 1365 fields", "name only the fields");
            assertThat(weir("run", "SELECT f1365", wide(fields)).succeeds().rows())
                    .containsExactly("1365");
        }
    }

    @Test
    void anOverlongLineStopsTheRunOnlyWithoutRejects() throws IOException {
        Path input = file("in.csv", "t,k", "1,a", "2," + "x".repeat(9_000_000), "3,a");
        assertThat(weir("run", COUNTS, input)
                        .fails(1, "line 3", "3 MiB", "--rejects")
                        .err()
                        .length())
                .isLessThan(2000);
        Path rejects = dir.resolve("rejects.jsonl");
        assertThat(weir("run", "--rejects", rejects, COUNTS, input).succeeds().rows())
                .containsExactly("1970-01-01T00:00:00Z,a,2");
        assertThat(Files.readAllLines(rejects).stream().map(line -> line.substring(0, 400)))
                .singleElement()
                .asString()
                .contains("\"malformed\"", "\"line\":3", "3 MiB", "\"2,xxx");
    }

    private Path wide(int fields) throws IOException {
        return file(
                "wide.jsonl",
                IntStream.range(0, fields)
                        .mapToObj(i -> "\"f" + i + "\":" + i)
                        .collect(Collectors.joining(",", "{", "}")));
    }
}
