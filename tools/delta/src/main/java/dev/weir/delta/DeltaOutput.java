package dev.weir.delta;

import dev.weir.ExactlyOnceSink;
import dev.weir.Expr;
import dev.weir.Query;
import dev.weir.Row;
import dev.weir.parquet.internal.Rolling;
import dev.weir.parquet.internal.RollingSink;
import dev.weir.parquet.internal.RowLayout;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;

/**
 * Makes a sink that writes a query's rows to a Delta table on a local file system, each exactly once. Every commit
 * carries its last row's number as a transaction id. In complete mode it replaces the table's rows.
 *
 * <pre>{@code
 * builder.query("candles", candles, DeltaOutput.to(Path.of("candles")).sink(candles))
 * }</pre>
 */
public final class DeltaOutput {
    private final Path directory;
    private String applicationId = "weir";
    private Rolling rolling = Rolling.DEFAULT;
    private boolean resumes = true;
    private InstantSource clock = InstantSource.system();

    private DeltaOutput(Path directory) {
        this.directory = directory;
    }

    /** The table is created when the engine starts. One that exists must have the query's columns. */
    public static DeltaOutput to(Path directory) {
        return new DeltaOutput(directory);
    }

    /** Gives each of several queries that append to one table its own numbering. The default is {@code weir}. */
    public DeltaOutput applicationId(String id) {
        if (id.isBlank()) {
            throw new IllegalArgumentException("an application id must not be blank");
        }
        applicationId = id;
        return this;
    }

    /** Commits a file at about this size. The default is 128 MB. */
    public DeltaOutput rollAt(long bytes) {
        rolling = new Rolling(bytes, rolling.interval());
        return this;
    }

    /** Commits this often while there are rows, and before each snapshot. The default is 10 s. */
    public DeltaOutput rollEvery(Duration interval) {
        rolling = new Rolling(rolling.bytes(), interval);
        return this;
    }

    /** Refuses a table that has had rows under this id. For a replay, which would otherwise take them for its own. */
    public DeltaOutput requireNew() {
        resumes = false;
        return this;
    }

    /** Lets a test age a table. */
    DeltaOutput clock(InstantSource source) {
        clock = source;
        return this;
    }

    /** Writes all of the query's columns. */
    public ExactlyOnceSink<Row> sink(Query query) {
        return sink(query, query.columns());
    }

    /**
     * Writes these of the query's columns, under their {@linkplain Expr#as names}.
     *
     * @throws IllegalArgumentException in update mode, or for a name that Delta does not allow
     */
    public ExactlyOnceSink<Row> sink(Query query, List<Expr> columns) {
        if (query.mode() == Query.Mode.UPDATE) {
            throw new IllegalArgumentException(
                    "a Delta output cannot change single rows, and this query is in update mode. Choose the mode append or complete.");
        }
        RowLayout layout = new RowLayout(columns, /* microseconds= */ true);
        DeltaTable table = new DeltaTable(
                new TableLog(directory, clock),
                TableSchema.of(columns),
                applicationId,
                query.mode() == Query.Mode.COMPLETE);
        return new RollingSink(directory, table, layout, rolling, resumes);
    }
}
