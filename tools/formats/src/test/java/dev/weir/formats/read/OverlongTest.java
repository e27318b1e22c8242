package dev.weir.formats.read;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.formats.read.InputOptions.Mode;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** A record past the limit is one reject, and the records around it are read. */
class OverlongTest {
    private static final String TOO_LONG = " MALFORMED the record is longer than the limit of 3 MiB";

    /** No buffer holds this much. */
    private static final String HUGE = "x".repeat(9_000_000);

    @TempDir
    Path directory;

    /** In each text, @ stands for the long value, on the given line. The last line has a bad time. */
    static Stream<Arguments> inputs() {
        return Stream.of(3_500_000, 9_000_000)
                .flatMap(bytes -> Stream.of(
                        Arguments.of("t,v,k\r\n1,0,a\r\n2,0,@\r\n3,0,b\r\nx,0,c\r\n", "x", bytes, 3),
                        Arguments.of("t,v,k\n2,0,\"@\"\n1,0,a\n3,0,b\nx,0,c\n", "x", bytes, 2),
                        Arguments.of(
                                json("{'t':2,'k':'@'}\n{'t':1,'k':'a'}\n{'t':3,'k':'b'}\n{'t':'x'}\n"), "x", bytes, 1),
                        Arguments.of(
                                json("[{'t':1,'k':'a'},\n{'t':2,\n'k':['@']},{'t':3,'k':'b'},\n{'t':'x'}]\n"),
                                "\\\"}]x",
                                bytes,
                                2),
                        Arguments.of("m,k=a t=1\nm,k=@ t=2\nm,k=b t=3\nm,k=c t=\"x\"\n", "x", bytes, 2)));
    }

    @ParameterizedTest
    @MethodSource("inputs")
    void readingGoesOnAfterIt(String form, String filler, int bytes, int line) throws IOException {
        String text = form.replace("@", filler.repeat(bytes / filler.length()));
        Reading reading = new Reading().read(Files.writeString(directory.resolve("in"), text));
        assertThat(reading.keys()).containsExactly("a", "b");
        assertThat(rejects(reading)).hasSize(2).startsWith("in:" + line + TOO_LONG);
        assertThat(rejects(reading).get(1)).startsWith("in:" + form.lines().count() + " BAD_VALUE");
    }

    @Test
    void itIsRejectedOnceItHasEndedAndAgainInAReplay() throws IOException {
        Path file = Files.writeString(directory.resolve("in"), "t,v,k\n1,0," + HUGE);
        assertThat(rejects(resumed().read(file))).isEmpty();
        Compressed.append(file, "\n");
        assertThat(rejects(resumed().read(file))).containsExactly("in:2" + TOO_LONG);
        Compressed.append(Files.move(file, directory.resolve("in.1")), "2,0,a\n");
        Files.writeString(file, "t,v,k\n3,0,b\n");
        assertThat(resumed().read(file).keys()).containsExactly("a", "b");

        Reading replay = resumed().replay("k", "v");
        assertThat(replay.keys()).containsExactly("a", "b");
        assertThat(rejects(replay)).containsExactly("in:2" + TOO_LONG);
    }

    @Test
    void aPipeThatBeginsWithOneIsKnownWhenItIsSentAgain() {
        String text = "t,v,k\n1,0," + HUGE + "\n2,0,a\n";
        assertThat(pipe(text).keys()).containsExactly("a");
        assertThat(pipe(text + "3,0,b\n").keys()).containsExactly("b");
    }

    private static String json(String text) {
        return text.replace('\'', '"');
    }

    /** The rejects without their records. */
    private static List<String> rejects(Reading reading) {
        return reading.rejects.stream()
                .map(reject -> reject.substring(0, reject.indexOf(" <")))
                .toList();
    }

    private Reading resumed() {
        return new Reading().state(directory.resolve("state")).mode(Mode.AVAILABLE_NOW);
    }

    private Reading pipe(String text) {
        return resumed()
                .with(options -> options.standardInput(new ByteArrayInputStream(text.getBytes(UTF_8))))
                .read("-");
    }
}
