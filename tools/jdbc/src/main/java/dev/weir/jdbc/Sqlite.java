package dev.weir.jdbc;

import dev.weir.Expr;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.Locale;
import java.util.Map;

/** SQLite, which has no type for decimals or times. */
final class Sqlite implements Dialect {
    static final String PREFIX = "jdbc:sqlite:";

    private static final int BUSY = 5;
    private static final int LOCKED = 6;
    private static final int DIGITS_OF_A_DOUBLE = 15;
    /** Of one width, so that text order is time order. */
    private static final DateTimeFormatter TIME =
            new DateTimeFormatterBuilder().appendInstant(9).toFormatter(Locale.ROOT);

    @Override
    public Map<String, String> defaults() {
        return Map.of("busy_timeout", "1000", "jdbc.get_generated_keys", "false");
    }

    @Override
    public void begin(Connection connection) {}

    @Override
    public boolean isPassing(Throwable failure) {
        return failure instanceof SQLException e && (e.getErrorCode() == BUSY || e.getErrorCode() == LOCKED);
    }

    @Override
    public String findTable() {
        return "SELECT 1 FROM sqlite_master WHERE type = 'table' AND name = ? COLLATE NOCASE";
    }

    /** SQLite ignores the case of ASCII letters alone. */
    @Override
    public String canonical(String name) {
        StringBuilder folded = new StringBuilder();
        name.chars().forEach(c -> folded.append((char) (c < 128 ? Character.toLowerCase(c) : c)));
        return folded.toString();
    }

    @Override
    public String type(Expr column) {
        if (column instanceof Expr.OfDecimal) {
            return ""; // A column declared DECIMAL would round each value to a double.
        }
        if (column instanceof Expr.OfInteger) {
            return "INTEGER";
        }
        if (column instanceof Expr.OfDouble) {
            return "REAL";
        }
        return column instanceof Expr.OfBoolean ? "BOOLEAN" : "TEXT";
    }

    /** A number where that keeps every digit, else text. */
    @Override
    public Object decimal(BigDecimal value) {
        BigDecimal shortest = value.stripTrailingZeros();
        if (shortest.scale() <= 0 && shortest.toBigInteger().bitLength() < Long.SIZE) {
            return shortest.longValueExact();
        }
        if (shortest.scale() > 0 && shortest.precision() <= DIGITS_OF_A_DOUBLE) {
            return Double.parseDouble(shortest.toString());
        }
        return shortest.toPlainString();
    }

    /** SQLite would store NaN as null. */
    @Override
    public Object real(double value) {
        return Double.isNaN(value) ? "NaN" : value;
    }

    @Override
    public Object timestamp(Instant value) {
        return TIME.format(value);
    }
}
