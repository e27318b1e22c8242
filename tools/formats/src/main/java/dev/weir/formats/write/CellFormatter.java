package dev.weir.formats.write;

import dev.weir.Decimal;
import dev.weir.Expr;
import dev.weir.Expressions;
import dev.weir.Query;
import dev.weir.Row;
import dev.weir.internal.codec.TimePrinter;
import dev.weir.internal.value.ZoneOffsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Formats the cells of a query's rows as plain text, one at a time, before any format quotes them. */
final class CellFormatter {
    /** What a cell holds. */
    enum Kind {
        NULL,
        /** A number or a boolean: bare in every format. */
        BARE,
        /** A time, a change or a double that is not finite: never needs an escape, but is a string in JSON. */
        WORD,
        TEXT
    }

    private static final Column START = new Column("window_start", Expressions.windowStart(), null, null);
    private static final Column END = new Column("window_end", Expressions.windowEnd(), null, null);

    /** The cell last read. */
    final OutputBuffer text = new OutputBuffer();

    /** A null entry stands for the column {@code change} of update mode. */
    private final List<@Nullable Column> columns = new ArrayList<>();

    private final TimePrinter times;
    private final StringBuilder digits = new StringBuilder();

    private final boolean identity;

    CellFormatter(Query query, List<Column> visible) {
        this(query, visible, false);
    }

    private CellFormatter(Query query, List<Column> visible, boolean identity) {
        this.identity = identity;
        if (identity && query.isWindowed()) {
            columns.add(START);
            columns.add(END);
        } else if (!identity && query.mode() == Query.Mode.UPDATE) {
            columns.add(null);
        }
        columns.addAll(visible);
        times = new TimePrinter(new ZoneOffsets(query.zone()));
    }

    /** A row's window and keys, where equal numbers have one spelling. */
    static CellFormatter ofIdentity(Query query, List<Column> keys) {
        return new CellFormatter(query, keys, true);
    }

    int count() {
        return columns.size();
    }

    String name(int index) {
        Column column = columns.get(index);
        return column == null ? "change" : column.name();
    }

    /** Null for the column {@code change}. */
    @Nullable
    Expr expr(int index) {
        Column column = columns.get(index);
        return column == null ? null : column.value();
    }

    Kind read(Row row, int index) {
        text.clear();
        digits.setLength(0);
        Column column = columns.get(index);
        if (column == null) {
            text.addAscii(
                    switch (row.change()) {
                        case CLOSED -> "closed";
                        case REVISED -> "revised";
                        case OPEN -> "open";
                        case DELETED -> "deleted";
                    });
            return Kind.WORD;
        }
        if (identity && (column.equals(START) || column.equals(END))) {
            text.add(times.text, 0, times.print(column.equals(START) ? row.windowStart() : row.windowEnd()));
            return Kind.WORD;
        }
        if (column.number() != null && !row.isNull(column.number())) {
            return value(row, column.number());
        }
        if (column.bool() != null && !row.isNull(column.bool())) {
            return value(row, column.bool());
        }
        return row.isNull(column.value()) ? Kind.NULL : value(row, column.value());
    }

    private Kind value(Row row, Expr expr) {
        Kind kind = Kind.BARE;
        if (expr instanceof Expr.OfText column) {
            text.addText(row, column);
            return Kind.TEXT;
        } else if (expr instanceof Expr.OfTimestamp column) {
            text.add(times.text, 0, times.print(row.get(column)));
            return Kind.WORD;
        } else if (expr instanceof Expr.OfInteger column) {
            digits.append(row.get(column));
        } else if (expr instanceof Expr.OfDecimal column) {
            Decimal decimal = Objects.requireNonNull(row.get(column));
            if (identity) {
                digits.append(decimal.toBigDecimal().stripTrailingZeros().toPlainString());
            } else {
                decimal.appendTo(digits);
            }
        } else if (expr instanceof Expr.OfDouble column) {
            row.appendTo(column, digits);
            kind = Double.isFinite(row.get(column)) ? Kind.BARE : Kind.WORD;
        } else {
            digits.append(row.get((Expr.OfBoolean) expr));
        }
        text.addAscii(digits);
        return kind;
    }
}
