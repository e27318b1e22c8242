package dev.weir.sql;

import dev.weir.EventStream;
import dev.weir.Query;
import dev.weir.Schema;
import dev.weir.sql.internal.syntax.Script;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * A parsed query or script. Immutable. Every method that refuses throws an {@link SqlException}.
 *
 * <pre>{@code
 * Query candles = Sql.parse("SELECT symbol, max(price) AS high GROUP BY symbol, tumble(time, '1m')").query(schema);
 * }</pre>
 */
public final class Sql {
    private final Dataflow script;

    private Sql(Dataflow script) {
        this.script = script;
    }

    /** Parses a query or a script. The error for bad syntax gives its position, and names any unsupported feature. */
    public static Sql parse(String text) {
        return refusing(() -> new Sql(ScriptLowering.lower(Script.parse(text))));
    }

    /** Whether it is one plain SELECT of one stream, with no view, join, union or COPY. */
    public boolean isSingleSelect() {
        return script.isSingleSelect();
    }

    /** Where each of its queries sends its rows, in the script's order. */
    public List<SqlTarget> targets() {
        return script.queries().stream().map(Dataflow.Outermost::target).toList();
    }

    /** The columns that the text names, each once, as written but without quotes. Those of views are among them. */
    public List<String> columnNames() {
        return script.selects().stream()
                .flatMap(select -> ColumnNames.of(select).stream())
                .distinct()
                .toList();
    }

    /** The first argument of the first window, which can be {@code processing_time}. */
    public Optional<String> timeColumn() {
        return script.selects().stream()
                .flatMap(select -> ColumnNames.ofTime(select).stream())
                .findFirst();
    }

    /** Whether a result selects {@code *} of an input, and so needs to know the input's columns. */
    public boolean selectsAll() {
        return script.queries().stream().anyMatch(query -> query.select().selectsAll());
    }

    /** Plans all its queries over these streams and lookup tables. */
    public ScriptPlan plan(List<SqlInput> inputs, SqlOptions options) {
        return refusing(() -> new ScriptPlanner(script, inputs, options).plan());
    }

    /**
     * Plans the query over text input. The schema has the columns that it uses, typed by how it uses them. A column
     * that is used both as a number and as text has only the number, from which its text is printed; with
     * {@link #plan(List, SqlOptions)} it keeps its own text too.
     */
    public SqlPlan plan(InputColumns input, SqlOptions options) {
        // State directories hold this plan's schema, so it must not gain the fields of text.
        ScriptPlan plan = planOneQuery(
                SqlInput.stream("", input).storedAs(Schema.builder().build()), options);
        ScriptPlan.OfInput only = plan.inputs().get(0);
        ScriptPlan.OfQuery result = plan.queries().get(0);
        return new SqlPlan(
                only.stream().schema(),
                result.query(),
                only.fields(),
                only.timeColumn(),
                only.usesProcessingTime(),
                result.outputs(),
                result.keys());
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
        return planOneQuery(SqlInput.of(EventStream.named("", schema)), options)
                .queries()
                .get(0)
                .query();
    }

    private ScriptPlan planOneQuery(SqlInput input, SqlOptions options) {
        if (targets().stream().anyMatch(target -> target.target() != null)) {
            throw new SqlException("COPY is not supported where one query runs; write the SELECT alone");
        }
        return plan(List.of(input), options);
    }

    /** Runs a step, and turns an IllegalArgumentException of the parser or the engine into an {@link SqlException}. */
    private static <T> T refusing(Supplier<T> step) {
        try {
            return step.get();
        } catch (SqlException e) {
            throw e;
        } catch (IllegalArgumentException e) {
            throw new SqlException(String.valueOf(e.getMessage()), e);
        }
    }
}
