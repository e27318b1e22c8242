package dev.weir.formats.read;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.formats.read.InputOptions.Mode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Files that are rotated between two runs. Each row is given once and in order, or the run stops and says why. */
class RotationTest {
    private static final String HEADER = "t,k,v\n";
    private static final String LOG = "app.log";

    @TempDir
    Path directory;

    private Path logs;
    private Path input;

    @BeforeEach
    void createLogs() throws IOException {
        logs = Files.createDirectory(directory.resolve("logs"));
        input = logs.resolve(LOG);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anOlderRotationThatIsCompressedOrTouchedIsNotReadAgain(boolean compressed) throws IOException {
        write(LOG, "a");
        assertThat(run()).containsExactly("a");
        move(LOG, "app.log.1");
        write(LOG, "b");
        assertThat(run()).containsExactly("b");
        append(LOG, "c");
        move("app.log.1", "app.log.2");
        move(LOG, "app.log.1");
        write(LOG, "d");
        touch(compressed ? compress("app.log.2") : "app.log.2", Integer.MAX_VALUE);
        assertThat(run()).containsExactly("c", "d");
    }

    @ParameterizedTest
    @CsvSource({
        "app.log.11, app.log.10.gz, app.log.9",
        "app.log-20240324, app.log-20240325.zst, app.log-20240326",
        "app.log.2024-03-25.9, app.log.2024-03-25.10, app.log.2024-03-26.1",
        "app.log.1711360801, app.log.1711360802.xz, app.log.1711360803",
        "app-2024-03-24.log.gz, app-2024-03-25.log, app-2024-03-26.log",
        "app.3.log, app.2.log, app.1.log"
    })
    void namesOrderRotationsThatShareAModificationTime(String first, String second, String third) throws IOException {
        write(LOG, "a");
        run();
        write(first, "a", "b");
        write(second, "c");
        write(third, "d");
        write(LOG, "e");
        for (String name : List.of(first, second, third)) {
            touch(name, 1000);
        }
        assertThat(run()).containsExactly("b", "c", "d", "e");
    }

    @Test
    void numbersThatCountUpwardsAreKnownByAnEarlierRotation() throws IOException {
        write("app.log.1", "old");
        write(LOG, "a");
        run();
        move(LOG, "app.log.2");
        write("app.log.3", "b");
        write("app.log.4", "c");
        write(LOG, "d");
        assertThat(run()).containsExactly("b", "c", "d");
    }

    @Test
    void aRotationAndItsCompressedCopyAreOneFile() throws IOException {
        write(LOG, "a");
        run();
        write("app.log.3", "a", "b");
        write("app.log.3.gz", "a", "b");
        write("app.log.2", "c");
        write("app.log.2.gz", "c", "d");
        write("app.log.1", "e", "f");
        write("app.log.1.gz", "e");
        write(LOG, "g");
        assertThat(run()).containsExactly("b", "c", "d", "e", "f", "g");
    }

    @Test
    void aDirectoryReadsEachRotationOnceUpToItsLastRun() throws IOException {
        input = logs;
        write("app.log.2", "a");
        write("app.log.1", "b");
        write("app.log.1.gz", "b");
        write(LOG, "c");
        write("app.log.gz", "c");
        touch("app.log.2", Integer.MAX_VALUE);
        assertThat(run()).containsExactly("a", "b", "c");
        append(LOG, "d");
        assertThat(reading().mode(Mode.TO_END).read(input).keys()).containsExactly("d");
    }

    @ParameterizedTest
    @ValueSource(strings = {"app.log.1.gz", "app.log-20240325"})
    void rotationsThatNamesDoNotOrderStopTheRunUntilTheyAreNumbered(String other) throws IOException {
        write(LOG, "a");
        run();
        move(LOG, "app.log.1");
        write(other, "b");
        write(LOG, "c");
        touch("app.log.1", 1000);
        touch(other, 1000);
        assertThatThrownBy(this::run).hasMessageContainingAll("Cannot tell whether", other, "app.log.1");
        move("app.log.1", "app.log.2");
        move(other, "app.log.1");
        assertThat(run()).containsExactly("b", "c");
    }

    @Test
    void aDirectoryWhoseRotationsHaveNoOrderGivesNoRow() throws IOException {
        write("app.log.1", "a");
        write("app.log.old", "b");
        write(LOG, "c");
        Reading reading = reading();
        assertThatThrownBy(() -> reading.read(logs)).hasMessageContainingAll("app.log.1", "app.log.old");
        assertThat(reading.rows).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {HEADER, "", HEADER + "1,"})
    void aFileThatHadNoRecordYetIsFollowedIntoItsRotations(String atFirst) throws IOException {
        write("app.log.1", "old");
        Files.writeString(input, atFirst);
        assertThat(run()).isEmpty();
        move("app.log.1", "app.log.3");
        write("app.log.2.gz", "a");
        write("app.log.1", "b");
        write(LOG, "c");
        assertThat(run()).containsExactly("a", "b", "c");
    }

    @Test
    void aNewFileThatBeginsWithTheBytesAlreadyReadIsReadWhole() throws IOException {
        write(LOG, "start");
        run();
        write("app.log.1.gz", "start", "a");
        write(LOG, "start", "b");
        assertThat(run()).containsExactly("a", "start", "b");
        move("app.log.1.gz", "app.log.2.gz");
        move(LOG, "app.log.1");
        write(LOG, "start", "b", "c");
        assertThat(run()).containsExactly("start", "b", "c");
        append(LOG, "d");
        assertThat(run()).containsExactly("d");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aRotationThatMayBeACopyStopsTheRunAndBothRemediesWork(boolean isCopy) throws IOException {
        write(LOG, "a");
        run();
        write("app.log.1", "a", "b");
        append(LOG, "b", "c");
        assertThatThrownBy(this::run).hasMessageContainingAll("app.log.1", "both begin", "move it away", "empty file");
        if (isCopy) {
            move("app.log.1", "backup");
            assertThat(run()).containsExactly("b", "c");
        } else {
            move(LOG, "aside");
            Files.createFile(input);
            assertThat(run()).containsExactly("b");
            move("aside", LOG);
            assertThat(run()).containsExactly("a", "b", "c");
        }
    }

    @Test
    void aRotationDuringTheRunDoesNotShiftWhatIsQueued() throws IOException {
        write(LOG, "a");
        run();
        write("app.log.2", "a", "b");
        write("app.log.1", "c");
        write(LOG, "d");
        Reading reading = reading().atFirstEvent(() -> {
            move("app.log.2", "app.log.3");
            move("app.log.1", "app.log.2");
            move(LOG, "app.log.1");
            write(LOG, "e");
        });
        assertThat(reading.read(input).keys()).containsExactly("b", "c", "d", "e");
    }

    @Test
    void moreRotationsThanAContextRemembersAreNotReadAgain() throws IOException {
        for (int number = 3; number < 150; number++) {
            write("app.log." + number, "old" + number);
        }
        write(LOG, "a");
        run();
        move(LOG, "app.log.2");
        write("app.log.1", "b");
        write(LOG, "c");
        touch("app.log.149", Integer.MAX_VALUE);
        Reading reading = reading().read(input);
        assertThat(reading.keys()).containsExactly("b", "c");
        assertThat(reading.warnings).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aContextWithoutFingerprintsGoesByNames(boolean recordWasCommitted) throws IOException {
        CRC32C checksum = new CRC32C();
        checksum.update((HEADER + "1,a,0\n").getBytes(UTF_8));
        String afterFirst = "12,2," + checksum.getValue();
        reading()
                .journalContext(
                        input,
                        "read=1&file=" + input + "&format=csv&delimiter=,&header=t,k,v&from="
                                + (recordWasCommitted ? afterFirst : "0,0,0") + "&head=" + afterFirst
                                + "&base=app.log&earlier=0");
        write("app.log.3", "old");
        write("app.log.2", "a", "b");
        write("app.log.1", "c");
        write(LOG, "d");
        touch("app.log.3", Integer.MAX_VALUE);
        assertThat(run()).isEqualTo(List.of("a", "b", "c", "d").subList(recordWasCommitted ? 1 : 0, 4));
    }

    @Test
    void aFinishedFileThatGrewBetweenRunsIsWarnedOfOnce() throws IOException {
        write("a.csv", "a");
        write("b.csv", "b");
        reading().read(logs);
        append("a.csv", "missed");
        assertThat(reading().read(logs).warnings).singleElement().asString().contains("a.csv has grown");
        assertThat(reading().read(logs).warnings).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4})
    void anyHistoryOfRotationsGivesEachRowOnce(int seed) throws IOException {
        Random random = new Random(seed);
        input = seed % 2 == 0 ? logs : input;
        write(LOG);
        List<String> given = new ArrayList<>(run());
        int written = 0;
        int rotations = 0;
        for (int step = 0; step < 80; step++) {
            String older = "app.log." + (1 + random.nextInt(rotations + 1));
            switch (random.nextInt(6)) {
                case 0, 1 -> append(LOG, "k" + written++);
                case 2 -> rotate(rotations++, random.nextBoolean());
                case 3 -> {
                    if (Files.exists(logs.resolve(older))) {
                        Files.write(
                                logs.resolve(older + ".gz"),
                                Compressed.bytes(".gz", Files.readString(logs.resolve(older))));
                        if (random.nextBoolean()) {
                            Files.delete(logs.resolve(older));
                        }
                    }
                }
                case 4 -> {
                    try (Stream<Path> files = Files.list(logs)) {
                        for (Path file : files.sorted().toList()) {
                            Files.setLastModifiedTime(file, FileTime.fromMillis(1000L * random.nextInt(3)));
                        }
                    }
                }
                default -> given.addAll(run());
            }
        }
        given.addAll(run());
        assertThat(given)
                .isEqualTo(IntStream.range(0, written).mapToObj(i -> "k" + i).toList());
    }

    private void rotate(int rotations, boolean byCopying) throws IOException {
        for (int number = rotations; number > 0; number--) {
            for (String extension : List.of("", ".gz")) {
                if (Files.exists(logs.resolve("app.log." + number + extension))) {
                    move("app.log." + number + extension, "app.log." + (number + 1) + extension);
                }
            }
        }
        if (byCopying) {
            Files.copy(logs.resolve(LOG), logs.resolve("app.log.1"));
        } else {
            move(LOG, "app.log.1");
        }
        write(LOG);
    }

    private Reading reading() {
        return new Reading().state(directory.resolve("state")).mode(Mode.AVAILABLE_NOW);
    }

    private List<String> run() {
        return reading().read(input).keys();
    }

    private static String rows(String... keys) {
        return Stream.of(keys).map(key -> "1," + key + ",0\n").collect(Collectors.joining());
    }

    private void write(String name, String... keys) throws IOException {
        Files.write(logs.resolve(name), Compressed.bytes(name, HEADER + rows(keys)));
    }

    private void append(String name, String... keys) throws IOException {
        Compressed.append(logs.resolve(name), rows(keys));
    }

    private void move(String from, String to) throws IOException {
        Files.move(logs.resolve(from), logs.resolve(to), StandardCopyOption.REPLACE_EXISTING);
    }

    private String compress(String name) throws IOException {
        Compressed.append(logs.resolve(name + ".gz"), Files.readString(logs.resolve(name)));
        Files.delete(logs.resolve(name));
        return name + ".gz";
    }

    private void touch(String name, long epochSeconds) throws IOException {
        Files.setLastModifiedTime(logs.resolve(name), FileTime.fromMillis(1000 * epochSeconds));
    }
}
