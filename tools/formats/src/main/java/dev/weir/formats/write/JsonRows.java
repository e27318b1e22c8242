package dev.weir.formats.write;

import dev.weir.Expr;
import dev.weir.Query;
import dev.weir.Row;
import java.nio.charset.StandardCharsets;
import java.util.List;

/** Gives one JSON object for each row, for sinks that send rows one by one. For one thread. */
public final class JsonRows {
    private final JsonEncoder encoder;
    private final OutputBuffer out = new OutputBuffer();

    private JsonRows(CellFormatter cells) {
        encoder = new JsonEncoder(cells);
    }

    /** Makes a formatter that gives a row as {@link Format#JSONL} has it, without the line end. */
    public static JsonRows values(Query query, List<Column> columns) {
        if (columns.isEmpty()) {
            throw new IllegalArgumentException("a writer needs at least one column");
        }
        return new JsonRows(new CellFormatter(query, columns));
    }

    /**
     * Makes a formatter of what identifies a row: its window's bounds, if it has a window, and then its keys. Two rows
     * give the same text if, and only if, one replaces the other.
     *
     * @param keys between them, these must hold all of {@link Query#keys}
     */
    public static JsonRows keys(Query query, List<Column> keys) {
        for (Expr key : query.keys()) {
            if (keys.stream().noneMatch(column -> column.holds(key))) {
                throw new IllegalArgumentException("the keys lack " + key.name() + ", by which the query groups");
            }
        }
        return new JsonRows(CellFormatter.ofIdentity(query, keys));
    }

    /** Formats one row. Call it inside the sink, while the row is valid. */
    public String format(Row row) {
        out.clear();
        encoder.addObject(row, out);
        return new String(out.array(), 0, out.length(), StandardCharsets.UTF_8);
    }
}
