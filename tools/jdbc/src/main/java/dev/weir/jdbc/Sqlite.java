package dev.weir.jdbc;

import dev.weir.Expr;
import java.io.IOException;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.Set;

/** SQLite, which has no type for decimals or times. */
final class Sqlite implements Dialect {
    static final String PREFIX = "jdbc:sqlite:";

    private static final int BUSY = 5;
    private static final int LOCKED = 6;
    /** The codes for a value that is too big, a violated constraint and a wrong type. */
    private static final Set<Integer> BAD_ROW = Set.of(18, 19, 20);

    private static final int DIGITS_OF_A_DOUBLE = 15;
    /** Of one width, so that text order is time order. */
    private static final DateTimeFormatter TIME =
            new DateTimeFormatterBuilder().appendInstant(9).toFormatter(Locale.ROOT);

    /** In write-ahead mode, readers and the writer do not lock each other out. */
    @Override
    public Connection connect(String url, Properties settings) throws SQLException, IOException {
        SqliteLibrary.load();
        if (!url.contains("journal_mode=")) {
            settings.putIfAbsent("journal_mode", "WAL");
        }
        return DriverManager.getConnection(url, settings);
    }

    @Override
    public Map<String, String> defaults() {
        return Map.of("busy_timeout", "1000", "jdbc.get_generated_keys", "false");
    }

    @Override
    public void begin(Connection connection) {}

    /** SQLite has one writer at a time. One whose reading is out of date is told that the file is busy, and tries again. */
    @Override
    public void lockSchema(Connection connection) {}

    @Override
    public boolean refusesRow(SQLException failure) {
        return BAD_ROW.contains(failure.getErrorCode());
    }

    @Override
    public void bindText(PreparedStatement statement, int index, String text) throws SQLException {
        statement.setString(index, text);
    }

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

    /** A number where that keeps every digit, else text. A double is preferred, since SQLite drops the remainder of two integers. */
    @Override
    public Object decimal(BigDecimal value) {
        BigDecimal shortest = value.stripTrailingZeros();
        if (shortest.precision() - Math.min(0, shortest.scale()) <= DIGITS_OF_A_DOUBLE) {
            return Double.parseDouble(shortest.toString());
        }
        if (shortest.scale() <= 0 && shortest.toBigInteger().bitLength() < Long.SIZE) {
            return shortest.longValueExact();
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
