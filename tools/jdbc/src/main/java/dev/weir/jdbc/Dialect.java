package dev.weir.jdbc;

import dev.weir.Expr;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Map;

/** What differs between the databases. */
sealed interface Dialect permits Sqlite, Postgres {
    static Dialect of(String url) {
        if (url.startsWith(Sqlite.PREFIX)) {
            return new Sqlite();
        }
        if (url.startsWith(Postgres.PREFIX)) {
            return new Postgres();
        }
        throw new IllegalArgumentException(
                "the database must be jdbc:sqlite:FILE or jdbc:postgresql://HOST:PORT/DATABASE");
    }

    static String quote(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    /** The driver's settings, unless the user gives others. */
    Map<String, String> defaults();

    /** Runs at the start of each transaction. */
    void begin(Connection connection) throws SQLException;

    /** Whether waiting and connecting again can cure this. */
    boolean isPassing(Throwable failure);

    /** A query that has a row if the table that its parameter names exists. */
    String findTable();

    /** The form in which two names that the database takes for one are equal. */
    String canonical(String name);

    String type(Expr column);

    Object decimal(BigDecimal value);

    Object real(double value);

    Object timestamp(Instant value);

    default void checkText(String column, String value) {}

    default void checkTableName(String name) {
        if (name.isEmpty() || name.indexOf('\0') >= 0 || canonical(name).equals(Commits.TABLE)) {
            throw new IllegalArgumentException("a table cannot be named '" + name + "'");
        }
    }
}
