package dev.weir.jdbc;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;

/** One writer's line in the table of row numbers. Each method works within the caller's transaction. */
record Commits(String table, String writer) {
    static final String TABLE = "weir_commits";
    static final String CREATE = "CREATE TABLE " + TABLE + " (table_name TEXT NOT NULL, writer TEXT NOT NULL,"
            + " last_row BIGINT NOT NULL, PRIMARY KEY (table_name, writer))";

    private static final String OWN = " WHERE table_name = ? AND writer = ?";

    /** Writes before it reads, and so waits for a transaction that a lost connection has left undecided. */
    long lockAndRead(Connection connection) throws SQLException {
        String sql = "INSERT INTO " + TABLE + " VALUES (?, ?, 0) ON CONFLICT (table_name, writer)"
                + " DO UPDATE SET last_row = " + TABLE + ".last_row RETURNING last_row";
        try (PreparedStatement statement = prepare(connection, sql, table, writer);
                ResultSet result = statement.executeQuery()) {
            result.next();
            return result.getLong(1);
        }
    }

    /** Returns false, and changes nothing, unless the stored number is {@code previous}. */
    boolean advance(Connection connection, long previous, long number) throws SQLException {
        String sql = "UPDATE " + TABLE + " SET last_row = ?" + OWN + " AND last_row = ?";
        return update(connection, sql, number, table, writer, previous) == 1;
    }

    void forget(Connection connection) throws SQLException {
        update(connection, "DELETE FROM " + TABLE + OWN, table, writer);
    }

    void forgetAllWriters(Connection connection) throws SQLException {
        update(connection, "DELETE FROM " + TABLE + " WHERE table_name = ?", table);
    }

    static int update(Connection connection, String sql, Object... parameters) throws SQLException {
        try (PreparedStatement statement = prepare(connection, sql, parameters)) {
            return statement.executeUpdate();
        }
    }

    /** If binding fails, the statement goes with its connection. */
    static PreparedStatement prepare(Connection connection, String sql, Object... parameters) throws SQLException {
        PreparedStatement statement = connection.prepareStatement(sql);
        for (int i = 0; i < parameters.length; i++) {
            statement.setObject(i + 1, parameters[i]);
        }
        return statement;
    }
}
