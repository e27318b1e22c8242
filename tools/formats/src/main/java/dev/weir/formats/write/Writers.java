package dev.weir.formats.write;

import dev.weir.Query;
import dev.weir.Reject;
import dev.weir.Row;
import dev.weir.Sink;
import java.util.List;
import java.util.function.Function;

/** Makes sinks that write text. They fail with an {@link java.io.IOException} that names the file and the way out. */
@SuppressWarnings("DoNotCallSuggester")
public final class Writers {
    private Writers() {}

    /** Writes all of the query's columns. */
    public static Sink<Row> rows(Format format, Query query, Destination destination) {
        return rows(format, query, query.columns().stream().map(Column::of).toList(), destination);
    }

    /**
     * Writes these columns, with times in the query's zone, and after a column {@code change} in update mode. A header
     * is written even for no rows. Allocates nothing per row.
     */
    public static Sink<Row> rows(Format format, Query query, List<Column> columns, Destination destination) {
        throw new UnsupportedOperationException();
    }

    /** Writes JSON Lines with {@code reason}, {@code source}, {@code line}, {@code detail} and {@code record}. */
    public static Sink<Reject> rejects(Destination destination) {
        return rejects(destination, Reject::source);
    }

    /** The same, where {@code source} is what the function makes of the reject, such as a file of a directory. */
    public static Sink<Reject> rejects(Destination destination, Function<Reject, String> source) {
        throw new UnsupportedOperationException();
    }
}
