package dev.weir.model;

import dev.weir.Expr;
import dev.weir.Query;
import dev.weir.Reject;
import dev.weir.Row;
import java.util.List;

/** Rows and rejects as text that hides no difference: not a decimal's scale, nor a double's last bit. */
public final class Render {
    private Render() {}

    public static String row(Query query, Row row) {
        return row.number() + " " + row.change() + " " + row.windowStart() + ".." + row.windowEnd() + " "
                + values(query.keys(), row) + " " + values(query.columns(), row);
    }

    public static String reject(Reject reject) {
        // The rows of a query's last join are named after it, and copies of one query differ in just that.
        String source = reject.source().equals(reject.query()) ? "the query" : reject.source();
        return reject.number() + " " + reject.reason() + " " + source + ":" + reject.line() + " " + reject.detail()
                + " <" + reject.raw() + ">";
    }

    private static List<Object> values(List<Expr> columns, Row row) {
        return columns.stream()
                .map(row::value)
                .map(value -> value instanceof String text ? "'" + text + "'" : value)
                .toList();
    }
}
