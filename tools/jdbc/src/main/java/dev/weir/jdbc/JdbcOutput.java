package dev.weir.jdbc;

import dev.weir.ExactlyOnceSink;
import dev.weir.Query;
import dev.weir.Row;
import dev.weir.connector.internal.Retry;
import dev.weir.connector.internal.Secrets;
import dev.weir.connector.internal.StoreSink;
import dev.weir.formats.write.Column;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Makes a sink that creates a table and keeps it equal to a query's result. A wrong option is an {@link
 * IllegalArgumentException}.
 *
 * <pre>{@code
 * engine.query("candles", candles, JdbcOutput.to("jdbc:sqlite:market.db", "candles").sink(candles));
 * }</pre>
 */
public final class JdbcOutput {
    private final Address address;
    private final String table;
    private final Map<String, String> properties = new HashMap<>();
    private @Nullable List<Column> columns;
    private @Nullable List<Column> keys;
    private @Nullable String writer = "weir";
    private Consumer<String> onWarning = Retry::log;

    private JdbcOutput(Address address, String table) {
        this.address = address;
        this.table = table;
    }

    /** The table's name is taken as it is: no part of it is a schema, or SQL. */
    public static JdbcOutput to(String url, String table) {
        Address address = Address.parse(url);
        address.dialect().checkTableName(table);
        return new JdbcOutput(address, table);
    }

    /** A setting for the driver, such as {@code user} or {@code password}. */
    public JdbcOutput property(String name, String value) {
        properties.put(name, value);
        return this;
    }

    /** The default is all that the query selects. */
    public JdbcOutput columns(List<Column> columns) {
        this.columns = List.copyOf(columns);
        return this;
    }

    /** Names the query's keys, for update mode's column {@code weir_key}. By default they have their own names. */
    public JdbcOutput keys(List<Column> keys) {
        this.keys = List.copyOf(keys);
        return this;
    }

    /** The name under which the row number is stored. Each journal that feeds one table needs its own. */
    public JdbcOutput writer(String name) {
        writer = name;
        return this;
    }

    /** For an engine that has no journal, whose rows are new in every run. */
    public JdbcOutput withoutJournal() {
        writer = null;
        return this;
    }

    /** Told when the database goes away, when it is back, and of rows that it refuses. By default that is logged. */
    public JdbcOutput onWarning(Consumer<String> handler) {
        onWarning = handler;
        return this;
    }

    /**
     * The sink connects when the engine starts, and fails if it cannot within 20 seconds. From then on it waits for the
     * database for as long as it takes, unless its thread is interrupted.
     */
    public ExactlyOnceSink<Row> sink(Query query) {
        Dialect dialect = address.dialect();
        Table target = new Table(
                dialect,
                table,
                query,
                columns != null
                        ? columns
                        : query.columns().stream().map(Column::of).toList(),
                keys != null ? keys : query.keys().stream().map(Column::of).toList());
        Map<String, String> settings = new HashMap<>(dialect.defaults());
        settings.putAll(properties);
        settings.putAll(address.passwords());
        String name = writer != null ? writer : UUID.randomUUID().toString();
        return new StoreSink(
                new Database(address, settings, target, name, onWarning),
                target::cells,
                new Retry(address.shown(), new Secrets(settings), dialect::isPassing, onWarning),
                writer == null);
    }
}
