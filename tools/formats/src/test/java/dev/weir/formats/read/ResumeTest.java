package dev.weir.formats.read;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.formats.read.InputOptions.Mode;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ResumeTest {
    private static final String HEADER = "t,k,v\n";

    @TempDir
    Path directory;

    @ParameterizedTest
    @ValueSource(strings = {"csv", "csv.zst", "json"})
    void aRunStoppedAnywhereGivesTheEventsOfAnUnbrokenOne(String extension) throws Exception {
        Random random = new Random(extension.hashCode());
        Path days = Files.createDirectory(directory.resolve("days"));
        Path venue = directory.resolve("venue." + extension);
        for (int day = 0; day < 3; day++) {
            Compressed.append(days.resolve(day + "." + extension), table(extension, day * 5000, 5000, random));
        }
        Compressed.append(venue, table(extension, 0, 15_000, random));
        Reading unbroken = new Reading().read(days, venue);
        assertThat(unbroken.rows).hasSize(30_000);

        List<String> rows = new ArrayList<>();
        int stops = 0;
        for (boolean ended = false; !ended; stops++) {
            Reading reading = resumed().stopAfter(1 + random.nextInt(9000)).read(days, venue);
            ended = reading.ended;
            rows.addAll(reading.rows);
        }
        assertThat(stops).isGreaterThan(2);
        assertThat(rows).isEqualTo(unbroken.rows);
    }

    @Test
    void theInputWhoseGreatestTimeIsLeastGoesNext() throws IOException {
        Path first = write("first", HEADER + "1,a,0\n5,b,0\n2,c,0\n9,d,0\n");
        Path second = write("second", HEADER + "1,w,0\n3,x,0\n5,y,0\n6,z,0\n");
        assertThat(new Reading().read(first, second).keys()).containsExactly("a", "w", "b", "x", "y", "c", "d", "z");
    }

    @Test
    void availableNowLeavesAHalfWrittenLineAndKeepsWhatItDetected() throws IOException {
        Path file = write("in", "Title\r\nt;k;v\r\n1711360801000;a;1,5\r\n5;b;1.2");
        assertThat(increment(file).keys()).containsExactly("a");
        assertThat(increment(file).rows).isEmpty();
        Compressed.append(file, "34\r\n6;c;x\r\n");
        Reading reading = increment(file);
        assertThat(reading.rows).containsExactly("1970-01-01T00:00:00.005Z b 1234");
        assertThat(reading.rejects).singleElement().asString().startsWith("in:5 ");
        assertThat(reading.ended).isFalse();
    }

    @Test
    void availableNowGoesOnInAHalfWrittenArchive() throws IOException {
        byte[] whole = Compressed.bytes("in.gz", table("csv", 0, 5000, new Random(1)));
        Path file = Files.write(directory.resolve("in.gz"), Arrays.copyOf(whole, whole.length / 2));
        List<String> rows = new ArrayList<>(increment(file).rows);
        assertThat(rows).hasSizeBetween(1, 4999);
        Files.write(file, whole);
        rows.addAll(increment(file).rows);
        assertThat(rows).isEqualTo(new Reading().read(file).rows);
    }

    @Test
    void aDirectoryGoesOnWithItsNewFiles() throws IOException {
        Path in = Files.createDirectory(directory.resolve("in"));
        assertThat(increment(in).rows).isEmpty();
        write("in/b.csv", HEADER + "1,a,0\n2,b,0");
        write("in/.hidden", "junk");
        assertThat(increment(in).keys()).containsExactly("a");
        write("in/c.csv", "");
        write("in/d.csv", "v;k;t\n0;c;3\n");
        assertThat(increment(in).keys()).containsExactly("b", "c");

        Files.delete(in.resolve("d.csv"));
        write("in/a.csv", HEADER + "1,missed,0\n");
        write("in/e.csv", HEADER + "4,d,0\n");
        Reading reading = increment(in);
        assertThat(reading.keys()).containsExactly("d");
        assertThat(reading.warnings)
                .satisfiesExactly(
                        warning -> assertThat(warning).contains("come before d.csv"),
                        warning -> assertThat(warning).contains("d.csv is gone"));
    }

    @Test
    void rotationsBetweenRunsAreFoundAndReadInOrder() throws IOException {
        Path file = write("app.log", HEADER + "1,a,0\n");
        increment(file);
        Compressed.append(directory.resolve("app.log.3"), HEADER + "0,ancient,0\n");
        Compressed.append(directory.resolve("app.log.2.gz"), HEADER + "1,a,0\n2,b,0\n");
        write("app.log.1", HEADER + "3,c,0\n");
        write("app.log", HEADER + "4,d,0\n");
        Files.setLastModifiedTime(directory.resolve("app.log.3"), FileTime.fromMillis(0));
        assertThat(increment(file).keys()).containsExactly("b", "c", "d");
    }

    @Test
    void aChangedInputIsRefused() throws IOException {
        Path file = write("in", HEADER + "1,a,0\n2,b,0\n3,c,0\n");
        increment(file);
        Files.copy(file, directory.resolve("in.backup"));
        write("in", HEADER + "1,a,0\n2,B,0\n3,c,0\n4,d,0\n");
        assertThatThrownBy(() -> increment(file)).hasMessageContaining("first 24 bytes are not those");
        write("in", HEADER + "1,a,0\n");
        assertThatThrownBy(() -> increment(file)).hasMessageContaining("has 12 bytes, and 24 had been read");
    }

    @Test
    void aPipeIsEitherTheSameDataAgainOrNewData() {
        String hello = "{\"k\":\"hello\"}\n";
        assertThat(pipe(hello + "{\"t\":1,\"k\":\"a\"}\n").keys()).containsExactly("hello", "a");
        assertThat(pipe(hello + "{\"t\":1,\"k\":\"a\"}\n{\"t\":2,\"k\":\"b\"}\n")
                        .keys())
                .containsExactly("b");
        assertThatThrownBy(() -> pipe(hello + "{\"t\":1,\"k\":\"a\"}\n{\"t\":2,\"k\":\"B\"}\n"))
                .hasMessageContaining("begins like");
        assertThat(pipe(hello + "{\"t\":3,\"k\":\"c\"}\n").keys()).containsExactly("hello", "c");
    }

    @Test
    void aReplayReadsColumnsThatTheFirstQueryNeverUsed() throws IOException {
        Path in = Files.createDirectory(directory.resolve("in"));
        Files.write(
                in.resolve("1"),
                "t;k;v;city;size\n03/04/2024;a;1;\"Zü;rich\";2,5\n13/04/2024;b;1;Bern;x\n"
                        .getBytes(Charset.forName("windows-1252")));
        write("in/2", "{\"t\":\"05/04/2024\",\"city\":\"Chur\",\"size\":1.234}\n");
        resumed().read(in);
        Reading replay = resumed().replay("city", "size");
        assertThat(replay.rows).containsExactly("2024-04-03T00:00:00Z Zü;rich 2.5", "2024-04-05T00:00:00Z Chur 1.234");
        assertThat(replay.rejects).singleElement().asString().startsWith("1:3 BAD_VALUE column size");
    }

    private static String table(String extension, int from, int count, Random random) {
        boolean json = extension.equals("json");
        String form = json ? "{\"t\":%d,\n\"k\":\"k%d\",\"v\":%d.5}" : "%d,\"k\n%d\",%d.5";
        return IntStream.range(from, from + count)
                .mapToObj(
                        row -> String.format(Locale.ROOT, form, row / 3 + random.nextInt(5), row, random.nextInt(1000)))
                .collect(Collectors.joining(json ? "," : "\r\n", json ? "[" : HEADER, json ? "]" : "\r\n"));
    }

    private Reading resumed() {
        return new Reading().state(directory.resolve("state"));
    }

    private Reading increment(Path input) {
        return resumed().mode(Mode.AVAILABLE_NOW).read(input);
    }

    private Reading pipe(String text) {
        InputStream stream = new ByteArrayInputStream(text.getBytes(UTF_8));
        return resumed()
                .mode(Mode.AVAILABLE_NOW)
                .with(options -> options.standardInput(stream))
                .read("-");
    }

    private Path write(String name, String text) throws IOException {
        return Files.writeString(directory.resolve(name), text);
    }
}
