package dev.weir.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.Query;
import dev.weir.Row;
import dev.weir.Sink;
import dev.weir.Source;
import dev.weir.Weir;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What holds for every output that rolls files. For a longer run, set {@code weir.kills}, and {@code weir.seed} for other moments. */
public abstract class KillContract {
    private static final int KILLS = Integer.getInteger("weir.kills", 2);
    private static final int KILLED_BY_SIGKILL = 128 + 9;

    @TempDir
    Path temp;

    /** With {@code busy}, the sink rolls as often as it can. */
    protected abstract Sink<Row> sink(Path out, Query query, boolean busy);

    /** The rows in the order of their windows. */
    protected abstract List<String> read(Path out) throws Exception;

    /** Changes with each commit of rows. */
    protected abstract String progress(Path out) throws Exception;

    /** The process that is killed. */
    public static void main(String[] args) throws ReflectiveOperationException {
        var constructor = Class.forName(args[0]).asSubclass(KillContract.class).getDeclaredConstructor();
        constructor.setAccessible(true);
        Query query = Counts.query(Query.Mode.valueOf(args[3]));
        Counts.feedForEver(Path.of(args[1]), query, constructor.newInstance().sink(Path.of(args[2]), query, true));
    }

    @ParameterizedTest
    @EnumSource(names = {"APPEND", "COMPLETE"})
    @Timeout(value = 1, unit = TimeUnit.HOURS)
    public void killedRunsLeaveTheRowsOfAnUnbrokenOne(Query.Mode mode) throws Exception {
        Path state = temp.resolve("state");
        Path out = temp.resolve("out");
        Random random = new Random(Long.getLong("weir.seed", 1));
        for (int kill = 0; kill < KILLS; kill++) {
            String before = progress(out);
            Process child = spawn(state, out, mode);
            try {
                long deadline = System.nanoTime() + TimeUnit.MINUTES.toNanos(2);
                // Every third kill comes during the start or the recovery.
                while (kill % 3 != 2 && progress(out).equals(before) && child.isAlive()) {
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
        try (Weir weir = Counts.start(state, query, sink(out, query, false))) {
            windows =
                    weir.source("feed").position().map(Source.Position::offset).orElse(0L) / 2 + 100;
        }
        Counts.run(state, query, sink(out, query, false), 2 * windows, true);
        assertThat(read(out)).isEqualTo(Counts.rows(windows));
    }

    /** The last window of a complete table may still be open. */
    private static void assertWholeSoFar(List<String> rows, Query.Mode mode) {
        int closed = Math.max(0, rows.size() - (mode == Query.Mode.COMPLETE ? 1 : 0));
        assertThat(rows.subList(0, closed)).isEqualTo(Counts.rows(closed));
    }

    private Process spawn(Path state, Path out, Query.Mode mode) throws Exception {
        List<String> command = new ArrayList<>(List.of(System.getProperty("java.home") + "/bin/java"));
        ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
                .filter(flag -> flag.startsWith("--add-"))
                .forEach(command::add);
        // A killed process cannot delete the native library that it unpacked.
        command.addAll(List.of("-Djava.io.tmpdir=" + temp, "-Xmx256m", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"));
        command.addAll(List.of(
                "-cp",
                System.getProperty("java.class.path"),
                KillContract.class.getName(),
                getClass().getName()));
        command.addAll(List.of(state.toString(), out.toString(), mode.name()));
        return new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(temp.resolve("log").toFile())
                .start();
    }
}
