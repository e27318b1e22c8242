package dev.weir.sql;

import dev.weir.Query;
import dev.weir.Schema;
import dev.weir.sql.internal.syntax.Script;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/**
 * A parsed {@code SELECT}. Immutable. Every method that refuses throws an {@link SqlException}.
 *
 * <pre>{@code
 * Query candles = Sql.parse("SELECT symbol, max(price) AS high GROUP BY symbol, tumble(time, '1m')").query(schema);
 * }</pre>
 */
public final class Sql {
    private final Select select;

    private Sql(Select select) {
        this.select = select;
    }

    /** Refuses a syntax error with its position, and whatever is not supported by its name. */
    public static Sql parse(String text) {
        return refusing(() -> new Sql(SelectLowering.lower(Script.parse(text))));
    }

    /** The input columns that the text names, each once, as written but without quotes. */
    public List<String> columnNames() {
        Set<String> names = new LinkedHashSet<>();
        timeColumn().ifPresent(names::add);
        List<String> aliases = new ArrayList<>();
        Optional.ofNullable(select.where()).ifPresent(where -> collect(where, aliases, names));
        for (Select.Item item : select.items()) {
            collect(item.term(), aliases, names);
            if (item.aliased()) {
                aliases.add(item.name());
            }
        }
        select.keys().forEach(key -> collect(key, aliases, names));
        Optional.ofNullable(select.having()).ifPresent(having -> collect(having, aliases, names));
        select.order().forEach(sort -> collect(sort.term(), aliases, names));
        names.removeIf(Scope.PROCESSING_TIME::equalsIgnoreCase);
        return List.copyOf(names);
    }

    /** The first argument of the window, which can be {@code processing_time}. */
    public Optional<String> timeColumn() {
        return Optional.ofNullable(select.window())
                .map(window -> select.from().withoutAlias(window.time()).text());
    }

    /** Whether it selects {@code *}, and so needs to know the input's columns. */
    public boolean selectsAll() {
        return select.items().stream().anyMatch(item -> item.term() instanceof Term.Star);
    }

    /** Plans the query over text input. The schema has the columns that it uses, typed by how it uses them. */
    public SqlPlan plan(InputColumns input, SqlOptions options) {
        return refusing(() -> {
            // One use can type a column that an earlier use took for text, so go over the query until nothing changes.
            for (InputScope scope = new InputScope(input, select.from()); ; scope = scope.nextPass()) {
                Planner planner = new Planner(select, scope, options);
                if (scope.isSettled()) {
                    return scope.plan(planner);
                }
            }
        });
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
        return refusing(() -> new Planner(select, new SchemaScope(schema, select.from()), options)
                .build()
                .query());
    }

    private void collect(Term term, List<String> aliases, Set<String> names) {
        if (AggregateCalls.isAggregate(term)) {
            term.children().forEach(child -> collect(child, List.of(), names));
        } else if (!(term instanceof Term.Name name)) {
            term.children().forEach(child -> collect(child, aliases, names));
        } else if (!aliases.contains(name.text()) && (select.window() == null || Compiler.bound(name) == null)) {
            names.add(select.from().withoutAlias(name).text());
        }
    }

    /** The refusals of the parser and of the engine are the query's too. */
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
