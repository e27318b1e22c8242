package dev.weir.jdbc;

import dev.weir.Expr;
import java.io.IOException;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Map;
import java.util.Properties;
import java.util.Set;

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

    Connection connect(String url, Properties settings) throws SQLException, IOException;

    /** The driver's settings, unless the user gives others. */
    Map<String, String> defaults();

    /** Runs at the start of each transaction. */
    void begin(Connection connection) throws SQLException;

    /** Keeps other writers from creating a table until this transaction ends. */
    void lockSchema(Connection connection) throws SQLException;

    /** Whether the database has refused a row for its values. */
    boolean refusesRow(SQLException failure);

    /** The parameter that stands for a value in a column of this type. */
    default String placeholder(String columnType) {
        return "?";
    }

    void bindText(PreparedStatement statement, int index, String text) throws SQLException;

    /** Whether waiting and connecting again can cure this. */
    boolean isPassing(Throwable failure);

    /** A query that has a row if the table that its parameter names exists. */
    String findTable();

    default boolean hasTable(Connection connection, String name) throws SQLException {
        try (PreparedStatement statement = Commits.prepare(connection, findTable(), name);
                ResultSet found = statement.executeQuery()) {
            return found.next();
        }
    }

    /** The form in which two names that the database takes for one are equal. */
    String canonical(String name);

    String type(Expr column);

    Object decimal(BigDecimal value);

    Object real(double value);

    Object timestamp(Instant value);

    default void checkTableName(String name) {
        if (name.isEmpty()
                || name.indexOf('\0') >= 0
                || Set.of(Commits.TABLE, RejectedRows.TABLE).contains(canonical(name))) {
            throw new IllegalArgumentException("a table cannot be named '" + name + "'");
        }
    }
}
