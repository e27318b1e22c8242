package dev.weir.parquet;

import dev.weir.Query;
import dev.weir.Row;
import dev.weir.Sink;
import dev.weir.parquet.internal.Disk;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

class KillTest extends KillContract {
    @Override
    protected Sink<Row> sink(Path out, Query query, boolean busy) {
        var output = ParquetOutput.to(out);
        return (busy ? output.rollAt(1000).rollEvery(Duration.ofMillis(10)) : output).sink(query);
    }

    @Override
    protected List<String> read(Path out) throws Exception {
        return Duck.run("SELECT * FROM '" + out + "/*.parquet' ORDER BY n DESC, total");
    }

    @Override
    protected String progress(Path out) throws Exception {
        Path marker = out.resolve("_weir.commit");
        boolean shows = Files.exists(marker) && !Disk.list(out, "*.parquet").isEmpty();
        return shows ? Files.readString(marker) : "";
    }
}
