package dev.weir.jdbc;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Keeps the rows that a table refuses in a table of their own, in the same transaction as the others. */
final class RejectedRows {
    static final String TABLE = "weir_rejected_rows";

    private static final String CREATE = "CREATE TABLE IF NOT EXISTS " + TABLE
            + " (table_name TEXT NOT NULL, writer TEXT NOT NULL," + " reason TEXT NOT NULL, row_json TEXT NOT NULL)";

    private static final JsonFactory JSON = new JsonFactory();

    private final Dialect dialect;
    private final Table table;
    private final Commits owner;
    private final Consumer<String> onWarning;
    private long uncommitted;
    private long committed;
    private long nextWarningAt = 1;
    private String lastReason = "";

    RejectedRows(Dialect dialect, Table table, Commits owner, Consumer<String> onWarning) {
        this.dialect = dialect;
        this.table = table;
        this.owner = owner;
        this.onWarning = onWarning;
    }

    /** A complete table replaces its rejects together with its rows. */
    void begin(Connection connection, boolean replacesTable) throws SQLException {
        uncommitted = 0;
        if (replacesTable && dialect.hasTable(connection, TABLE)) {
            Commits.update(connection, "DELETE FROM " + TABLE + " WHERE table_name = ?", owner.table());
        }
    }

    void add(Connection connection, List<@Nullable String> cells, SQLException refusal) throws SQLException {
        if (!dialect.hasTable(connection, TABLE)) {
            dialect.lockSchema(connection);
            Commits.update(connection, CREATE);
        }
        SQLException first = Objects.requireNonNullElse(refusal.getNextException(), refusal);
        lastReason = String.valueOf(first.getMessage()).replaceAll("[\\s\\p{Cntrl}]+", " ");
        Commits.update(
                connection,
                "INSERT INTO " + TABLE + " VALUES (?, ?, ?, ?)",
                owner.table(),
                owner.writer(),
                lastReason,
                json(cells));
        uncommitted++;
    }

    /** Warns of the first, and then each time that there are ten times as many. */
    void onCommit() {
        committed += uncommitted;
        if (committed >= nextWarningAt) {
            nextWarningAt = 10 * committed;
            onWarning.accept("the table '" + table.name + "' has refused " + committed
                    + (committed == 1 ? " row" : " rows") + ", which the table " + TABLE + " keeps: " + lastReason);
        }
    }

    private String json(List<@Nullable String> cells) {
        StringWriter text = new StringWriter();
        try (JsonGenerator json = JSON.createGenerator(text)) {
            json.writeStartObject();
            for (int i = 0; i < cells.size(); i++) {
                json.writeStringField(table.columnNames().get(i), cells.get(i));
            }
            json.writeEndObject();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text.toString();
    }
}
