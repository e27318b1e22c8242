package dev.weir.delta;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.Query;
import dev.weir.Source;
import dev.weir.Weir;
import dev.weir.parquet.internal.Disk;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** For a longer run, set {@code weir.kills}, and {@code weir.seed} for other moments. */
class KillTest {
    private static final int KILLS = Integer.getInteger("weir.kills", 2);
    private static final int KILLED_BY_SIGKILL = 128 + 9;

    @TempDir
    Path temp;

    @ParameterizedTest
    @EnumSource(names = {"APPEND", "COMPLETE"})
    @Timeout(value = 1, unit = TimeUnit.HOURS)
    void killedRunsLeaveTheRowsOfAnUnbrokenOne(Query.Mode mode) throws Exception {
        Path state = temp.resolve("state");
        Path out = temp.resolve("out");
        Random random = new Random(Long.getLong("weir.seed", 1));
        for (int kill = 0; kill < KILLS; kill++) {
            int before = progress(out);
            Process child = spawn(state, out, mode);
            try {
                long deadline = System.nanoTime() + TimeUnit.MINUTES.toNanos(2);
                // Every third kill comes during the start or the recovery.
                while (kill % 3 != 2 && progress(out) == before && child.isAlive()) {
                    assertThat(deadline - System.nanoTime())
                            .as("time left for a commit")
                            .isPositive();
                    Thread.sleep(5);
                }
                Thread.sleep(random.nextInt(kill % 3 == 2 ? 3000 : 800));
            } finally {
                child.destroyForcibly();
            }
            assertThat(child.waitFor())
                    .as(Files.readString(temp.resolve("log")))
                    .isEqualTo(KILLED_BY_SIGKILL);
            assertWholeSoFar(read(out), mode);
        }

        Query query = Counts.query(mode);
        long windows;
        try (Weir weir = Counts.start(state, query, DeltaOutput.to(out).sink(query))) {
            windows =
                    weir.source("feed").position().map(Source.Position::offset).orElse(0L) / 2 + 100;
        }
        Counts.run(state, query, DeltaOutput.to(out).sink(query), 2 * windows, true);
        assertThat(read(out)).isEqualTo(Counts.rows(windows));
    }

    /** The last window of a complete table may still be open. */
    private static void assertWholeSoFar(List<String> rows, Query.Mode mode) {
        int closed = Math.max(0, rows.size() - (mode == Query.Mode.COMPLETE ? 1 : 0));
        assertThat(rows.subList(0, closed)).isEqualTo(Counts.rows(closed));
    }

    private static List<String> read(Path out) throws Exception {
        return Scans.rows(out).stream()
                .sorted(Comparator.<String, Boolean>comparing(row -> row.startsWith("1|"))
                        .thenComparing(row -> Long.valueOf(row.substring(2))))
                .toList();
    }

    /** The commits after the one that creates the table. */
    private static int progress(Path out) throws Exception {
        Path log = out.resolve("_delta_log");
        return Files.exists(log) ? Math.max(0, Disk.list(log, "*.json").size() - 1) : 0;
    }

    private Process spawn(Path state, Path out, Query.Mode mode) throws Exception {
        List<String> command = new ArrayList<>(List.of(System.getProperty("java.home") + "/bin/java"));
        ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
                .filter(flag -> flag.startsWith("--add-"))
                .forEach(command::add);
        // A killed process cannot delete the native library that it unpacked.
        command.addAll(List.of("-Djava.io.tmpdir=" + temp, "-Xmx256m", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"));
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), Counts.class.getName()));
        command.addAll(List.of(state.toString(), out.toString(), mode.name()));
        return new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(temp.resolve("log").toFile())
                .start();
    }
}
