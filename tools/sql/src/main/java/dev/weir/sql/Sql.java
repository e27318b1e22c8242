package dev.weir.sql;

import dev.weir.Query;
import dev.weir.Schema;
import java.util.List;
import java.util.Optional;

/**
 * A parsed {@code SELECT}. Immutable. Every method that refuses throws an {@link SqlException}.
 *
 * <pre>{@code
 * Query candles = Sql.parse("SELECT symbol, max(price) AS high GROUP BY symbol, tumble(time, '1m')").query(schema);
 * }</pre>
 */
@SuppressWarnings("DoNotCallSuggester")
public final class Sql {
    private Sql() {}

    /** Refuses a syntax error with its position, and whatever is not supported by its name. */
    public static Sql parse(String text) {
        throw new UnsupportedOperationException();
    }

    /** The input columns that the text names, each once, as written but without quotes. */
    public List<String> columnNames() {
        throw new UnsupportedOperationException();
    }

    /** The first argument of the window, which can be {@code processing_time}. */
    public Optional<String> timeColumn() {
        throw new UnsupportedOperationException();
    }

    /** Whether it selects {@code *}, and so needs to know the input's columns. */
    public boolean selectsAll() {
        throw new UnsupportedOperationException();
    }

    /** Plans the query over text input. The schema has the columns that it uses, typed by how it uses them. */
    public SqlPlan plan(InputColumns input, SqlOptions options) {
        throw new UnsupportedOperationException();
    }

    /** Short for {@code query(schema, new SqlOptions())}. */
    public Query query(Schema schema) {
        return query(schema, new SqlOptions());
    }

    /**
     * Plans the query over a schema of your own; read its rows by {@link Query#columns}. The event's time goes by
     * {@code event_time}, and by the name that the window or the options give it.
     */
    public Query query(Schema schema, SqlOptions options) {
        throw new UnsupportedOperationException();
    }
}
