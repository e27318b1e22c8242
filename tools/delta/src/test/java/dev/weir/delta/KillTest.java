package dev.weir.delta;

import dev.weir.Query;
import dev.weir.Row;
import dev.weir.Sink;
import dev.weir.parquet.KillContract;
import dev.weir.parquet.internal.Disk;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import org.junit.jupiter.api.Tag;

@Tag("long")
class KillTest extends KillContract {
    @Override
    protected Sink<Row> sink(Path out, Query query, boolean busy) {
        var output = DeltaOutput.to(out);
        return (busy ? output.rollAt(1000).rollEvery(Duration.ofMillis(10)) : output).sink(query);
    }

    @Override
    protected List<String> read(Path out) throws Exception {
        return Scans.rows(out).stream()
                .sorted(Comparator.<String, Boolean>comparing(row -> row.startsWith("1|"))
                        .thenComparing(row -> Long.valueOf(row.substring(2))))
                .toList();
    }

    /** The first commit only creates the table. */
    @Override
    protected String progress(Path out) throws Exception {
        Path log = out.resolve("_delta_log");
        return String.valueOf(
                Files.exists(log) ? Math.max(0, Disk.list(log, "*.json").size() - 1) : 0);
    }
}
