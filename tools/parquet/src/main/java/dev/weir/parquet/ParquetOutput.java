package dev.weir.parquet;

import dev.weir.ExactlyOnceSink;
import dev.weir.Expr;
import dev.weir.Query;
import dev.weir.Row;
import dev.weir.parquet.internal.Rolling;
import dev.weir.parquet.internal.RollingSink;
import dev.weir.parquet.internal.RowLayout;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/**
 * Makes a sink that writes a query's rows to Parquet files in a directory, each exactly once. A file appears whole or
 * not at all. In complete mode the directory holds one file, with the latest table.
 *
 * <pre>{@code
 * builder.query("candles", candles, ParquetOutput.to(Path.of("candles")).sink(candles))
 * }</pre>
 */
public final class ParquetOutput {
    private final Path directory;
    private Rolling rolling = Rolling.DEFAULT;
    private boolean microseconds;
    private boolean resumes = true;

    private ParquetOutput(Path directory) {
        this.directory = directory;
    }

    /** The directory is for one query of one journal. It is created when the engine starts. */
    public static ParquetOutput to(Path directory) {
        return new ParquetOutput(directory);
    }

    /** Finishes a file at about this size. The default is 128 MB. */
    public ParquetOutput rollAt(long bytes) {
        rolling = new Rolling(bytes, rolling.interval());
        return this;
    }

    /** Finishes a file this often while there are rows, and before each snapshot. The default is 10 s. */
    public ParquetOutput rollEvery(Duration interval) {
        rolling = new Rolling(rolling.bytes(), interval);
        return this;
    }

    /** Cuts times down to microseconds, for a reader that refuses nanoseconds. */
    public ParquetOutput microseconds() {
        microseconds = true;
        return this;
    }

    /** Refuses a directory that has had rows. For a replay, which would otherwise take them for its own. */
    public ParquetOutput requireNew() {
        resumes = false;
        return this;
    }

    /** Writes all of the query's columns. */
    public ExactlyOnceSink<Row> sink(Query query) {
        return sink(query, query.columns());
    }

    /**
     * Writes these of the query's columns, under their {@linkplain Expr#as names}.
     *
     * @throws IllegalArgumentException in update mode, or if two names differ only in case
     */
    public ExactlyOnceSink<Row> sink(Query query, List<Expr> columns) {
        if (query.mode() == Query.Mode.UPDATE) {
            throw new IllegalArgumentException(
                    "Parquet cannot change a row once it is written, and this query is in update mode. Choose the mode append or complete.");
        }
        RowLayout layout = new RowLayout(columns, microseconds);
        ParquetDirectory store = new ParquetDirectory(directory, layout, query.mode() == Query.Mode.COMPLETE);
        return new RollingSink(directory, store, layout, rolling, resumes);
    }
}
