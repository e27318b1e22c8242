package dev.weir.jdbc;

import dev.weir.WeirException;
import dev.weir.connector.internal.Backlog;
import dev.weir.connector.internal.Store;
import dev.weir.connector.internal.StoreSink;
import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One connection, and the transactions on it. */
final class Database implements Store {
    private static final int ROWS_PER_BATCH = 1024;

    private final Address address;
    private final Dialect dialect;
    private final Properties settings = new Properties();
    private final Table table;
    private final Commits commits;
    private final RejectedRows rejected;
    private @Nullable Connection open;
    private String insert = "";

    Database(Address address, Map<String, String> settings, Table table, String writer, Consumer<String> onWarning) {
        this.address = address;
        this.table = table;
        settings.forEach(this.settings::setProperty);
        dialect = address.dialect();
        commits = new Commits(dialect.canonical(table.name), writer);
        rejected = new RejectedRows(dialect, table, commits, onWarning);
    }

    @Override
    public long connect() throws SQLException, IOException {
        open = dialect.connect(address.url(), settings);
        open.setAutoCommit(false);
        Connection connection = begin();
        dialect.lockSchema(connection);
        if (!dialect.hasTable(connection, Commits.TABLE)) {
            Commits.update(connection, Commits.CREATE);
        }
        if (!dialect.hasTable(connection, table.name)) {
            Commits.update(connection, table.create());
            commits.forgetAllWriters(connection);
        }
        Map<String, String> types = columnTypes(connection);
        checkColumns(List.copyOf(types.keySet()));
        insert = table.insert(types);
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
        rejected.begin(connection, rows.replacesTable());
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
        rejected.onCommit();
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
        insert(connection, List.copyOf(batch.values()));
        batch.clear();
    }

    /** Finds the rows that the table refuses by halving. */
    private void insert(Connection connection, List<List<@Nullable String>> rows) throws SQLException {
        Savepoint before = connection.setSavepoint();
        try {
            execute(connection, insert, rows);
        } catch (SQLException e) {
            if (!(e instanceof SQLDataException || dialect.refusesRow(e))) {
                throw e;
            }
            connection.rollback(before);
            if (rows.size() > 1) {
                insert(connection, rows.subList(0, rows.size() / 2));
                insert(connection, rows.subList(rows.size() / 2, rows.size()));
            } else {
                reject(connection, rows.get(0), e);
            }
        }
        connection.releaseSavepoint(before);
    }

    private void reject(Connection connection, List<@Nullable String> cells, SQLException refusal) throws SQLException {
        rejected.add(connection, cells, refusal);
        if (table.isKeyed()) {
            // The key's earlier row would pass for its present one.
            Commits.update(connection, table.deleteByKey(), Objects.requireNonNull(cells.get(cells.size() - 1)));
        }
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

    /** By the columns' canonical names. */
    private Map<String, String> columnTypes(Connection connection) throws SQLException {
        Map<String, String> types = new LinkedHashMap<>();
        try (PreparedStatement statement = connection.prepareStatement(table.selectNothing());
                ResultSet nothing = statement.executeQuery()) {
            ResultSetMetaData columns = nothing.getMetaData();
            for (int i = 1; i <= columns.getColumnCount(); i++) {
                types.put(dialect.canonical(columns.getColumnName(i)), columns.getColumnTypeName(i));
            }
        }
        return types;
    }

    private void checkColumns(List<String> present) {
        List<String> missing = table.columnNames().stream()
                .filter(name -> !present.contains(dialect.canonical(name)))
                .toList();
        if (!missing.isEmpty()) {
            throw new WeirException(
                    "the table '" + table.name + "' in " + address + " has the columns " + present + ", and lacks "
                            + missing + ". Add those with ALTER TABLE, or name a table that does not exist yet");
        }
        if (!table.isKeyed()
                && present.contains(Table.KEY)
                && !table.columnNames().contains(Table.KEY)) {
            throw new WeirException("the table '" + table.name + "' in " + address
                    + " was written in update mode. Name a table that does not exist yet");
        }
    }
}
