package dev.weir.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.weir.Expr;
import dev.weir.Query;
import dev.weir.Row;
import dev.weir.formats.write.Column;
import dev.weir.formats.write.JsonRows;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.sql.PreparedStatement;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The shape of the result's table: its statements, and the way from a row to their parameters.
 *
 * <p>In update mode a last column holds the row's window and keys as one text. A primary key on the keys themselves
 * would not do: they can be null, need not be selected, and lose digits in a column.
 */
final class Table {
    static final String KEY = "weir_key";

    /** An entry of PostgreSQL's index has at most 2704 bytes. */
    private static final int LONGEST_KEY_CHARS = 800;

    final String name;

    private final Dialect dialect;
    private final List<Expr> values;
    private final List<String> names = new ArrayList<>();
    private final @Nullable JsonRows identity;

    Table(Dialect dialect, String name, Query query, List<Column> columns, List<Column> keys) {
        if (columns.isEmpty()) {
            throw new IllegalArgumentException("a table needs at least one column");
        }
        this.dialect = dialect;
        this.name = name;
        values = columns.stream().map(Column::value).toList();
        identity = query.mode() == Query.Mode.UPDATE ? JsonRows.keys(query, keys) : null;
        Set<String> taken = new HashSet<>(isKeyed() ? Set.of(KEY) : Set.of());
        columns.forEach(column -> names.add(unique(column.name(), taken)));
        if (isKeyed()) {
            names.add(KEY);
        }
    }

    /** A repeated name gets a number, as it does in JSON. */
    private String unique(String wanted, Set<String> taken) {
        String stem = wanted.isEmpty() ? "column" : wanted;
        String chosen = stem;
        for (int copy = 2; !taken.add(dialect.canonical(chosen)); copy++) {
            while (dialect.canonical(stem + "_" + copy).length() < (stem + "_" + copy).length()) {
                stem = stem.substring(0, stem.offsetByCodePoints(stem.length(), -1));
            }
            chosen = stem + "_" + copy;
        }
        return chosen;
    }

    boolean isKeyed() {
        return identity != null;
    }

    List<String> columnNames() {
        return names;
    }

    String create() {
        return IntStream.range(0, names.size())
                .mapToObj(i -> Dialect.quote(names.get(i)) + " "
                        + (i < values.size() ? dialect.type(values.get(i)) : "TEXT NOT NULL PRIMARY KEY"))
                .collect(joining(", ", "CREATE TABLE " + Dialect.quote(name) + " (", ")"));
    }

    String selectNothing() {
        return "SELECT * FROM " + Dialect.quote(name) + " WHERE 1 = 0";
    }

    String insert(Map<String, String> columnTypes) {
        String insert = names.stream()
                        .map(Dialect::quote)
                        .collect(joining(", ", "INSERT INTO " + Dialect.quote(name) + " (", ") VALUES ("))
                + names.stream()
                        .map(column -> dialect.placeholder(columnTypes.getOrDefault(dialect.canonical(column), "")))
                        .collect(joining(", ", "", ")"));
        if (!isKeyed()) {
            return insert;
        }
        return names.subList(0, values.size()).stream()
                .map(column -> Dialect.quote(column) + " = excluded." + Dialect.quote(column))
                .collect(joining(", ", insert + " ON CONFLICT (" + KEY + ") DO UPDATE SET ", ""));
    }

    String deleteAll() {
        return "DELETE FROM " + Dialect.quote(name);
    }

    String deleteByKey() {
        return deleteAll() + " WHERE " + KEY + " = ?";
    }

    /** A cell for each column; for a deleted row, the key alone. */
    List<@Nullable String> cells(Row row) {
        List<@Nullable String> cells = new ArrayList<>(names.size());
        if (row.change() != Row.Change.DELETED) {
            for (Expr column : values) {
                Object value = row.value(column);
                cells.add(value instanceof BigDecimal number ? number.toPlainString() : Objects.toString(value, null));
            }
        }
        if (identity != null) {
            cells.add(shortened(identity.format(row)));
        }
        return cells;
    }

    boolean isDeletion(List<@Nullable String> cells) {
        return cells.size() < names.size();
    }

    void bind(List<@Nullable String> cells, PreparedStatement statement) throws SQLException {
        for (int i = 0; i < cells.size(); i++) {
            String cell = cells.get(i);
            boolean isKey = isKeyed() && i == cells.size() - 1;
            if (cell == null || isKey) {
                statement.setObject(i + 1, cell);
            } else if (values.get(i) instanceof Expr.OfText) {
                dialect.bindText(statement, i + 1, cell);
            } else {
                statement.setObject(i + 1, parameter(i, cell));
            }
        }
    }

    private BigDecimal rounded(BigDecimal number, Expr.OfDecimal type, String column) throws SQLDataException {
        BigDecimal rounded = number.setScale(type.scale(), RoundingMode.HALF_UP);
        if (rounded.precision() > type.precision()) {
            throw new SQLDataException("the value " + number.toPlainString() + " is too large for the column "
                    + column + ", a decimal(" + type.precision() + ", " + type.scale()
                    + "). CAST it to a decimal with more digits before the point");
        }
        return rounded;
    }

    private Object parameter(int index, String cell) throws SQLDataException {
        Expr type = values.get(index);
        if (type instanceof Expr.OfInteger) {
            return Long.valueOf(cell);
        }
        if (type instanceof Expr.OfDecimal decimal) {
            return dialect.decimal(rounded(new BigDecimal(cell), decimal, names.get(index)));
        }
        if (type instanceof Expr.OfDouble) {
            return dialect.real(Double.parseDouble(cell));
        }
        if (type instanceof Expr.OfTimestamp) {
            return dialect.timestamp(Instant.parse(cell));
        }
        return Boolean.valueOf(cell);
    }

    private static String shortened(String key) {
        if (key.length() <= LONGEST_KEY_CHARS) {
            return key;
        }
        try {
            return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(key.getBytes(UTF_8)));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every JVM has SHA-256", e);
        }
    }
}
