package dev.weir.formats.write;

import dev.weir.Query;
import dev.weir.Reject;
import dev.weir.Row;
import dev.weir.Sink;
import java.util.List;
import java.util.function.Function;

/**
 * Makes sinks that write text. The engine calls them as it does any {@link Sink}, and each serves one query. They fail
 * with an {@link java.io.IOException} whose message names the file and what to do.
 */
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
        return rows(format, "query", query, columns, destination);
    }

    /**
     * Like {@link #rows(Format, Query, List, Destination)}, with a name. Line protocol takes the name as its
     * measurement, unless a column is named {@code measurement}.
     */
    public static Sink<Row> rows(
            Format format, String name, Query query, List<Column> columns, Destination destination) {
        if (columns.isEmpty()) {
            throw new IllegalArgumentException("a writer needs at least one column");
        }
        CellFormatter cells = new CellFormatter(query, columns);
        return destination.sink(
                query.mode() == Query.Mode.COMPLETE,
                continued -> switch (format) {
                    case TABLE -> new TableEncoder(cells, !continued);
                    case CSV -> new CsvEncoder(cells, false);
                    case JSONL -> new JsonEncoder(cells);
                    case SPREADSHEET -> new CsvEncoder(cells, true);
                    case INFLUX -> new LineProtocolEncoder(name, query, columns);
                },
                row -> row.number() - 1);
    }

    /** Writes JSON Lines with {@code reason}, {@code source}, {@code line}, {@code detail} and {@code record}. */
    public static Sink<Reject> rejects(Destination destination) {
        return rejects(destination, Reject::source);
    }

    /**
     * Like {@link #rejects(Destination)}, but the function gives the field {@code source}, such as the file of a
     * directory that the reject came from. It is called on the thread that runs the query.
     */
    public static Sink<Reject> rejects(Destination destination, Function<Reject, String> source) {
        return destination.sink(false, continued -> new RejectEncoder(source, false), reject -> reject.number() - 1);
    }

    /**
     * A sink for each of these queries, in their order, which all write to one destination. If there are several, each
     * line begins with {@code query} and the reject's {@code number} there. The lines of different queries come in no
     * fixed order. Queries may come and go between runs.
     */
    public static List<Sink<Reject>> rejects(
            List<String> queries, Destination destination, Function<Reject, String> source) {
        return new SharedRejects(queries, destination, source).sinks();
    }
}
