package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RollingTest extends CommandTest {
    private static final String NUMBERS = "SELECT t, k";

    /** Takes the files away, as a shipper of logs would, and returns their rows. */
    static List<String> ship(Path directory, boolean alsoNewest) throws IOException {
        List<String> rows = new ArrayList<>();
        try (Stream<Path> listing = Files.list(directory)) {
            List<Path> files = listing.sorted().toList();
            for (Path file : files.subList(0, alsoNewest ? files.size() : Math.max(0, files.size() - 1))) {
                Files.readAllLines(file).stream()
                        .skip(file.toString().endsWith(".csv") ? 1 : 0)
                        .forEach(rows::add);
                Files.delete(file);
            }
        }
        return rows;
    }

    private static List<String> events(int from, int to) {
        return IntStream.range(from, to).mapToObj(t -> t + ",a").toList();
    }

    @Test
    void filesRollBySizeAndAreNeverNeededAgain() throws IOException {
        Path rows = Files.createDirectory(dir.resolve("rows"));
        Path in = file("in.csv", "t,k");
        Object[] command = {
            "run",
            "--state",
            dir.resolve("state"),
            "--available-now",
            "--roll=1KB",
            "-o",
            rows.resolve("r-{time}.csv"),
            NUMBERS,
            in
        };
        List<String> shipped = new ArrayList<>();
        for (int step = 0; step < 4; step++) {
            Files.write(in, events(1000 * step, 1000 * step + 1000), StandardOpenOption.APPEND);
            weir(command).succeeds();
            assertThat(rows.toFile().listFiles()).hasSizeGreaterThan(4).allMatch(file -> file.length() < 1024 + 10);
            shipped.addAll(ship(rows, step % 2 == 1));
        }
        assertThat(shipped).isEqualTo(events(0, 4000));
    }

    @Test
    void whatACrashLeftIsCutOffAndAnEditIsRefused() throws IOException {
        Path rows = Files.createDirectory(dir.resolve("rows"));
        Path in = file("in.csv", "t,k", "0,a");
        Object[] command = {
            "run",
            "--state",
            dir.resolve("state"),
            "--available-now",
            "--roll=1MB",
            "-o",
            rows.resolve("{time}.csv"),
            NUMBERS,
            in
        };
        weir(command).succeeds();
        Path current = rows.toFile().listFiles()[0].toPath();
        Files.writeString(current, "1,", StandardOpenOption.APPEND);
        Files.writeString(in, "1,a\n", StandardOpenOption.APPEND);
        weir(command).succeeds();
        assertThat(current).hasContent("t,k\n0,a\n1,a");
        flipAByte(current, 5);
        Files.writeString(in, "2,a\n", StandardOpenOption.APPEND);
        weir(command).fails(1, "move this file away");
        Files.delete(current);
        weir(command).succeeds();
        assertThat(ship(rows, true)).containsExactly("2,a");
    }

    @Test
    void filesRollByTheClockAlsoWithoutAState() throws IOException {
        Path rows = Files.createDirectory(dir.resolve("rows"));
        weir(
                        "run",
                        "--roll=1ms",
                        "-o",
                        rows.resolve("{time}.csv"),
                        NUMBERS,
                        file("in.csv", "t,k", String.join("\n", events(0, 50_000))))
                .succeeds();
        assertThat(rows.toFile().list()).hasSizeGreaterThan(1);
        assertThat(ship(rows, true)).isEqualTo(events(0, 50_000));
    }

    @Test
    void aNameAndTheOptionNeedEachOther() throws IOException {
        Path in = file("in.csv", "t,k", "0,a");
        weir("run", "-o", dir.resolve("{time}.csv"), NUMBERS, in).fails(2, "--roll 1h");
        weir("run", "--roll=1h", "-o", dir.resolve("x.csv"), NUMBERS, in).fails(2, "{time}");
        weir("run", "--roll=1h", "-o", dir.resolve("{time}/x.csv"), NUMBERS, in).fails(2, "its own name");
        weir("run", "--roll=1h", "--mode=complete", "-o", dir.resolve("{time}.csv"), "SELECT count(*)", in)
                .fails(2, "cannot roll");
    }

    @Test
    void aMissingDirectoryIsRefusedBeforeAnyRow() throws IOException {
        Path series = dir.resolve("none/rows-{time}.csv");
        weir("run", "--roll=1h", "-o", series, "SELECT k", file("in.csv", "k"))
                .fails(1, "its directory does not exist");
    }
}
