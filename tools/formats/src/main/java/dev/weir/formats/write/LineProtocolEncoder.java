package dev.weir.formats.write;

import dev.weir.Expr;
import dev.weir.Query;
import dev.weir.Row;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * InfluxDB line protocol. A line end has no escape there, so it is written as the clients write it: a backslash and a
 * letter.
 */
final class LineProtocolEncoder implements Encoder<Row> {
    private static final String IN_MEASUREMENT = ", \\";
    private static final String IN_TAG = ",= \\";
    private static final String IN_QUOTES = "\"\\";

    /** A cell, and what goes before its value. */
    private record Part(int cell, OutputBuffer prefix, Expr value) {}

    private final OutputBuffer name;
    private final CellFormatter cells;
    private final boolean isWindowed;
    private final List<Part> tags = new ArrayList<>();
    private final List<Part> fields = new ArrayList<>();
    private final OutputBuffer line = new OutputBuffer();
    private final StringBuilder digits = new StringBuilder();
    private int measurement = -1;
    private Expr.@Nullable OfTimestamp time;

    LineProtocolEncoder(String name, Query query, List<Column> columns) {
        this.name = OutputBuffer.of(name.isEmpty() ? "query" : name);
        cells = new CellFormatter(query, columns);
        isWindowed = query.isWindowed();

        for (int i = 0; i < columns.size(); i++) {
            Column column = columns.get(i);
            place(
                    column,
                    cells.count() - columns.size() + i,
                    query.keys().stream().anyMatch(column::holds));
        }
        if (fields.isEmpty()) {
            throw new IllegalArgumentException(
                    "line protocol needs a field: select a column that is neither a key nor the time");
        }
        tags.sort(Comparator.comparing(tag -> cells.name(tag.cell)));
    }

    private void place(Column column, int cell, boolean isKey) {
        Expr value = column.value();
        OutputBuffer prefix = new OutputBuffer();
        escape(OutputBuffer.of(column.name()), IN_TAG, prefix);
        prefix.add('=');
        if (column.name().equals("measurement") && value instanceof Expr.OfText) {
            measurement = cell;
        } else if (time == null && value instanceof Expr.OfTimestamp first) {
            time = first;
        } else if (isKey) {
            tags.add(new Part(cell, prefix, value));
        } else {
            fields.add(new Part(cell, prefix, value));
        }
    }

    @Override
    public void add(Row row, OutputBuffer out) {
        line.clear();
        boolean isNamed =
                measurement >= 0 && cells.read(row, measurement) != CellFormatter.Kind.NULL && cells.text.length() > 0;
        OutputBuffer measured = isNamed ? cells.text : name;
        if (measured.at(0) == '#') {
            line.add('\\');
        }
        escape(measured, IN_MEASUREMENT, line);
        for (int i = 0; i < tags.size(); i++) {
            if (cells.read(row, tags.get(i).cell) != CellFormatter.Kind.NULL && cells.text.length() > 0) {
                line.add(',');
                line.add(tags.get(i).prefix);
                escape(cells.text, IN_TAG, line);
            }
        }
        int bare = line.length();
        for (int i = 0; i < fields.size(); i++) {
            addField(row, fields.get(i), line.length() == bare ? ' ' : ',');
        }
        if (line.length() > bare && row.change() != Row.Change.DELETED) {
            addTime(row);
            out.add(line);
            out.add('\n');
        }
    }

    private void addField(Row row, Part field, char separator) {
        CellFormatter.Kind kind = cells.read(row, field.cell);
        if (kind == CellFormatter.Kind.NULL
                || (kind == CellFormatter.Kind.WORD && field.value instanceof Expr.OfDouble)) {
            return;
        }
        line.add(separator);
        line.add(field.prefix);
        if (field.value instanceof Expr.OfTimestamp other) {
            addNumber(row.get(other));
            line.add('i');
        } else if (kind == CellFormatter.Kind.BARE) {
            line.add(cells.text);
            line.addAscii(field.value instanceof Expr.OfInteger ? "i" : "");
        } else {
            line.add('"');
            escape(cells.text, IN_QUOTES, line);
            line.add('"');
        }
    }

    private void addTime(Row row) {
        if (time != null ? !row.isNull(time) : isWindowed) {
            line.add(' ');
            addNumber(time != null ? row.get(time) : row.windowStart());
        }
    }

    private void addNumber(long number) {
        digits.setLength(0);
        line.addAscii(digits.append(number));
    }

    private static void escape(OutputBuffer text, String special, OutputBuffer out) {
        for (int i = 0; i < text.length(); i++) {
            byte next = text.at(i);
            if (next == '\n' || next == '\r') {
                out.addAscii(next == '\n' ? "\\n" : "\\r");
                continue;
            }
            if (special.indexOf(next) >= 0) {
                out.add('\\');
            }
            out.add(next);
        }
    }
}
