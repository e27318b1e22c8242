package dev.weir.jdbc;

import dev.weir.WeirException;
import dev.weir.connector.internal.Backlog;
import dev.weir.connector.internal.Store;
import dev.weir.connector.internal.StoreSink;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/** One connection, and the transactions on it. */
final class Database implements Store {
    private static final int ROWS_PER_BATCH = 1024;

    private final Address address;
    private final Dialect dialect;
    private final Properties settings = new Properties();
    private final Table table;
    private final Commits commits;
    private @Nullable Connection open;

    Database(Address address, Map<String, String> settings, Table table, String writer) {
        this.address = address;
        this.table = table;
        settings.forEach(this.settings::setProperty);
        dialect = address.dialect();
        commits = new Commits(dialect.canonical(table.name), writer);
    }

    @Override
    public long connect() throws SQLException {
        open = DriverManager.getConnection(address.url(), settings);
        open.setAutoCommit(false);
        Connection connection = begin();
        if (!exists(connection, Commits.TABLE)) {
            Commits.update(connection, Commits.CREATE);
        }
        if (exists(connection, table.name)) {
            checkColumns(connection);
        } else {
            Commits.update(connection, table.create());
            commits.forgetAllWriters(connection);
        }
        long number = commits.lockAndRead(connection);
        connection.commit();
        return number;
    }

    @Override
    public void commit(Backlog rows, long previous, long number) throws Exception {
        Connection connection = begin();
        if (!commits.advance(connection, previous, number)) {
            throw StoreSink.changedByAnother(previous, commits.lockAndRead(connection));
        }
        if (rows.replacesTable()) {
            Commits.update(connection, table.deleteAll());
        }
        // Only a key's last change counts, so within a batch the order of the statements does not matter.
        Map<Object, List<@Nullable String>> batch = new LinkedHashMap<>();
        rows.forEach(cells -> {
            batch.put(table.isKeyed() ? Objects.requireNonNull(cells.get(cells.size() - 1)) : batch.size(), cells);
            if (batch.size() == ROWS_PER_BATCH) {
                send(connection, batch);
            }
        });
        send(connection, batch);
        connection.commit();
    }

    @Override
    public void forget() throws SQLException {
        Connection connection = begin();
        commits.forget(connection);
        connection.commit();
    }

    /** Both databases roll back what a closed connection has left open. */
    @Override
    public void disconnect() throws SQLException {
        try (Connection closing = open) {
            open = null;
        }
    }

    private Connection begin() throws SQLException {
        Connection connection = Objects.requireNonNull(open);
        dialect.begin(connection);
        return connection;
    }

    private void send(Connection connection, Map<Object, List<@Nullable String>> batch) throws SQLException {
        execute(
                connection,
                table.deleteByKey(),
                batch.values().stream().filter(table::isDeletion).toList());
        batch.values().removeIf(table::isDeletion);
        execute(connection, table.insert(), List.copyOf(batch.values()));
        batch.clear();
    }

    private void execute(Connection connection, String sql, List<List<@Nullable String>> rows) throws SQLException {
        if (rows.isEmpty()) {
            return;
        }
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            for (List<@Nullable String> cells : rows) {
                table.bind(cells, statement);
                statement.addBatch();
            }
            statement.executeBatch();
        }
    }

    private boolean exists(Connection connection, String name) throws SQLException {
        try (PreparedStatement statement = Commits.prepare(connection, dialect.findTable(), name);
                ResultSet found = statement.executeQuery()) {
            return found.next();
        }
    }

    private void checkColumns(Connection connection) throws SQLException {
        List<String> present = new ArrayList<>();
        try (PreparedStatement statement = connection.prepareStatement(table.selectNothing());
                ResultSet nothing = statement.executeQuery()) {
            ResultSetMetaData columns = nothing.getMetaData();
            for (int i = 1; i <= columns.getColumnCount(); i++) {
                present.add(dialect.canonical(columns.getColumnName(i)));
            }
        }
        List<String> missing = table.columnNames().stream()
                .filter(name -> !present.contains(dialect.canonical(name)))
                .toList();
        if (!missing.isEmpty()) {
            throw new WeirException("the table '" + table.name + "' in " + address + " has the columns " + present
                    + ", and lacks " + missing + ". Name a table that does not exist yet");
        }
        if (!table.isKeyed()
                && present.contains(Table.KEY)
                && !table.columnNames().contains(Table.KEY)) {
            throw new WeirException("the table '" + table.name + "' in " + address
                    + " was written in update mode. Name a table that does not exist yet");
        }
    }
}
