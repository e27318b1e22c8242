package dev.weir.delta;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.weir.ExactlyOnceSink;
import dev.weir.Query;
import dev.weir.Row;
import dev.weir.Sink;
import dev.weir.parquet.Counts;
import dev.weir.parquet.internal.Disk;
import io.delta.kernel.Operation;
import io.delta.kernel.Snapshot;
import io.delta.kernel.Table;
import io.delta.kernel.utils.CloseableIterable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Writes a table for a month on a fast clock, which ends at the present. A commit comes every four hours and a checkpoint every
 * ten commits; {@code -Dweir.commits=N} makes them denser, and gives the table Weir's own checkpoint interval.
 */
@Tag("long")
class MonthTest {
    private static final int COMMITS = Integer.getInteger("weir.commits", 180);
    private static final int PER_CHECKPOINT = System.getProperty("weir.commits") == null ? 10 : 100;
    private static final int PER_DAY = COMMITS / 30;
    private static final Duration MONTH = Duration.ofDays(30);

    private final Query counts = Counts.query(Query.Mode.APPEND);
    private final Set<Path> aged = new HashSet<>();
    private volatile Instant now = Instant.now().minus(MONTH);

    @TempDir
    Path temp;

    @Test
    void theLogAndTheFilesStaySmallAndEveryRowStays() throws Exception {
        Path out = temp.resolve("table");
        Counts.run(temp.resolve("state"), counts, DeltaOutput.to(out).sink(counts), 0, false);
        Scans.latest(out)
                .buildUpdateTableTransaction("test", Operation.MANUAL_UPDATE)
                .withTablePropertiesAdded(Map.of("delta.checkpointInterval", String.valueOf(PER_CHECKPOINT)))
                .build(Scans.ENGINE)
                .commit(Scans.ENGINE, CloseableIterable.emptyIterable());
        Path foreign = Files.writeString(out.resolve("notes.parquet"), "another program's");

        Counts.run(temp.resolve("state"), counts, ageing(out), 2L * COMMITS, true);

        assertThat(Scans.rows(out)).containsExactlyInAnyOrderElementsOf(Counts.rows(COMMITS));
        assertThat(Scans.fileCount(Scans.latest(out))).isLessThan(PER_CHECKPOINT + 10);
        int mostFiles = PER_DAY * 5 / 4 + 4 * PER_CHECKPOINT;
        assertThat(Disk.list(out.resolve("_delta_log"), "*")).hasSizeLessThan(mostFiles);
        assertThat(Disk.list(out, "*.parquet")).hasSizeLessThan(mostFiles).contains(foreign);
        Snapshot hoursAgo = Table.forPath(Scans.ENGINE, out.toString())
                .getSnapshotAsOfVersion(Scans.ENGINE, Scans.latest(out).getVersion() - PER_DAY + 1);
        assertThat(Scans.rows(hoursAgo)).hasSizeBetween(COMMITS - PER_DAY, COMMITS - 1);

        String python = System.getenv("WEIR_TEST_DELTA_PYTHON");
        assumeTrue(python != null, "no Python with the package deltalake is named");
        assertThat(readWithDeltaRs(python, out)).containsExactlyInAnyOrderElementsOf(Counts.rows(COMMITS));
    }

    /** Commits each row, and dates the files of that commit by the fast clock. */
    private Sink<Row> ageing(Path out) {
        ExactlyOnceSink<Row> table =
                DeltaOutput.to(out).clock(() -> now).rollAt(1).sink(counts);
        return new ExactlyOnceSink<>() {
            @Override
            public void accept(Row row) throws Exception {
                now = now.plus(MONTH.dividedBy(COMMITS));
                table.accept(row);
                for (Path directory : List.of(out, out.resolve("_delta_log"))) {
                    for (Path file : Disk.list(directory, "*")) {
                        if (aged.add(file)) {
                            Files.setLastModifiedTime(file, FileTime.from(now));
                        }
                    }
                }
            }

            @Override
            public long committed() throws Exception {
                return table.committed();
            }

            @Override
            public void commit(long number) throws Exception {
                table.commit(number);
            }

            @Override
            public void close() throws Exception {
                table.close();
            }
        };
    }

    /** delta-rs shares no code with the Java Kernel. */
    private static List<String> readWithDeltaRs(String python, Path table) throws Exception {
        Process reader = new ProcessBuilder(python, "-c", """
                import sys
                from deltalake import DeltaTable, QueryBuilder
                for batch in QueryBuilder().register("t", DeltaTable(sys.argv[1])).execute("SELECT n, total FROM t"):
                    for n, total in zip(batch["n"].to_pylist(), batch["total"].to_pylist()):
                        print(f"{n}|{total}")
                """, table.toString())
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        List<String> rows = reader.inputReader(UTF_8).lines().toList();
        assertThat(reader.waitFor()).isZero();
        return rows;
    }
}
