package dev.weir.formats.read;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Reading a block at a time gives what reading each record by itself does. */
class BlockTest {
    // Each character stands for one byte, so these have UTF-8 and Windows-1252 side by side.
    private static final List<String> ODD_KEYS =
            List.of("", " a ", "\"a;b\"", "\"a\"\"b\"", "a\"b", "\"a\nb\"", "Z\u00c3\u00bc", "Z\u00fc", "a;b", "#:<");
    private static final List<String> ODD_VALUES = List.of("", "x", "NA", "1,5", "2.25", "1.234", "-7", " 3 ", "1;");

    @TempDir
    Path directory;

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12})
    void plainRowsAmongOddOnesAreReadLikeQuotedRows(int seed) throws IOException {
        Reading plain = new Reading().state(directory.resolve("state")).read(write(rows(seed, "")));
        // A quoted time keeps a row from being plain, and changes nothing else but its raw text.
        Reading quoted = new Reading().read(write(rows(seed, "\"")));
        assertThat(plain.rows).hasSizeGreaterThan(1000).isEqualTo(quoted.rows);
        assertThat(withoutQuotes(plain.rejects)).isNotEmpty().isEqualTo(withoutQuotes(quoted.rejects));

        // A replay parses each raw record by itself, under the context that was journaled before it.
        Reading replayed = new Reading().state(directory.resolve("state")).replay("k", "v");
        assertThat(replayed.rows).isEqualTo(plain.rows);
        assertThat(replayed.rejects).isEqualTo(plain.rejects);
    }

    @Test
    void aRestartGoesOnFromWithinABlock() throws IOException {
        Path file = write(rows(1, "") + rows(2, "").substring("t;k;v\n".length()));
        Reading whole = new Reading().read(file);
        Reading stopped =
                new Reading().state(directory.resolve("state")).stopAfter(100).read(file);
        assertThat(stopped.ended).isFalse();
        new Reading().state(directory.resolve("state")).read(file);
        assertThat(new Reading().state(directory.resolve("state")).replay("k", "v").rows)
                .isEqualTo(whole.rows);
    }

    @Test
    void aLessonNearTheEndOfAJsonArrayLeavesItClosed() throws IOException {
        Path file = write("[{\"t\":1,\"k\":\"a\"},\n{\"t\":2,\"k\":\"b\"},\n{\"t\":\"25/03/2024\",\"k\":\"c\"}]\n");
        assertThat(new Reading().read(file).keys()).containsExactly("a", "b", "c");
    }

    @Test
    void withoutRawTextARejectStillHasItsLine() throws IOException {
        Path file = write("t,k,v\n" + "1,a,1\n".repeat(100) + "1,a,x\n" + "1,a,1\n".repeat(100));
        Reading reading = new Reading().with(options -> options.keepRaw(false)).read(file);
        assertThat(reading.rows).hasSize(200);
        assertThat(reading.rejects).containsExactly("in:102 BAD_VALUE column v: 'x' is not a number <>");
    }

    private static String rows(int seed, String quote) {
        Random random = new Random(seed);
        String lineEnd = List.of("\n", "\r\n", "\r").get(seed % 3);
        StringBuilder text = new StringBuilder("t;k;v\n");
        for (int row = 0; row < 1500; row++) {
            boolean mayBeOdd = row > 50;
            String time = "2024-03-25T10:%02d:%02d.%d+01:00".formatted(row / 60, row % 60, random.nextInt(1000));
            String key = mayBeOdd && random.nextInt(20) == 0 ? pick(ODD_KEYS, random) : "k".repeat(1 + row % 12);
            String value = mayBeOdd && random.nextInt(20) == 0 ? pick(ODD_VALUES, random) : "" + row;
            text.append(quote + time + quote + ";" + key + ";" + value + lineEnd);
            if (random.nextInt(100) == 0) {
                text.append(pick(List.of("", ";;", " ; ; "), random) + lineEnd);
            }
        }
        return text.toString();
    }

    private static String pick(List<String> choices, Random random) {
        return choices.get(random.nextInt(choices.size()));
    }

    private static List<String> withoutQuotes(List<String> texts) {
        return texts.stream().map(text -> text.replace("\"", "")).toList();
    }

    private Path write(String bytes) throws IOException {
        return Files.writeString(directory.resolve("in"), bytes, ISO_8859_1);
    }
}
