package dev.weir.sql;

import static dev.weir.Expressions.coalesce;

import dev.weir.Expr;
import dev.weir.Query;
import dev.weir.sql.Compiler.Place;
import dev.weir.sql.Value.Companions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** One pass over a SELECT's clauses, which hands them to a {@link Query.Builder}. */
final class Planner {
    /** What the pass is for. */
    enum Stage {
        /** The pass only finds which type each column needs, and builds no query. */
        TYPING,
        BUILDING,
        /** It builds a query that names no stream, and so runs on any engine of one. */
        ONLY_STREAM
    }

    private final Selection selection;
    private final Select select;
    private final Scope scope;
    private final List<Select.Item> items;
    private final SqlOptions options;
    private final Locator locator;
    private final Coercions as;
    private final Sides sides;
    private final Compiler compiler;
    private final Query.Builder builder;
    private final Map<Integer, Value> values = new HashMap<>();
    private final List<SqlPlan.Output> keys = new ArrayList<>();
    private final boolean perEvent;

    Planner(Selection selection, SqlOptions options, Locator locator, Stage stage) {
        this.selection = selection;
        this.options = options;
        this.locator = locator;
        select = selection.select;
        scope = selection.scope;
        items = selection.items;
        as = new Coercions(options.zone);
        sides = new Sides(scope, stage != Stage.TYPING);
        compiler = new Compiler(scope, sides, select.window() != null, as, locator);
        builder = (stage == Stage.BUILDING ? sides.from() : Query.builder()).zone(options.zone);
        perEvent = !select.aggregates();
        for (int side = 1; side < scope.sides().size(); side++) {
            join(side, stage);
        }
        window();
        filter();
        select.keys().forEach(key -> locator.run(key, () -> groupBy(key)));
        project();
        qualify();
        select.order().forEach(sort -> locator.run(sort.term(), () -> orderBy(sort)));
    }

    /** Checks the query as a whole, so it is for the last pass alone. */
    ScriptPlan.OfQuery buildResult(Dataflow.Outermost query) {
        List<SqlPlan.Output> outputs = new ArrayList<>();
        for (Select.Item item : items) {
            outputs.add(output(item.name(), item(outputs.size())));
        }
        Stream<Expr> companions = outputs.stream()
                .<Expr>flatMap(output -> Stream.of(output.number(), output.bool()))
                .filter(Objects::nonNull);
        List<Expr> columns = Stream.concat(outputs.stream().map(SqlPlan.Output::value), companions)
                .toList();
        SqlTarget target = query.target();
        if (query.isView()
                && !target.options().containsKey(CopyOptions.MODE)
                && buildView(columns, target.name()).mode() != Query.Mode.APPEND) {
            // As a view, the query is grouped by a time column and so only appends. COPY must give the same rows.
            builder.mode(Query.Mode.APPEND);
        }
        options.configuration.accept(builder);
        options.configurationByName.getOrDefault(target.name(), none -> {}).accept(builder);
        applyFill();
        query.settings().accept(builder);
        Long limit = select.limit();
        if (limit != null) {
            builder.limit(limit);
        }
        Query built = inUsersTerms(() -> builder.select(columns.toArray(Expr[]::new)));
        // After an OVER, the groups' rows are plain rows.
        return new ScriptPlan.OfQuery(target, built, outputs, built.isAggregated() ? keys : List.of());
    }

    /** Builds the query of a view, or of one branch of its UNION ALL. */
    Query buildView(List<Expr> columns, String name) {
        return locator.get(select, () -> {
            applyFill();
            Query query = inUsersTerms(() -> builder.select(columns.toArray(Expr[]::new)));
            try {
                query.as(name);
            } catch (IllegalArgumentException revises) {
                throw new SqlException(
                        "the view " + name + " would revise its rows, and a view only appends; group it by a window,"
                                + " or by a time column (--time names a stream's), or make this the outermost query",
                        revises);
            }
            return query;
        });
    }

    Set<String> warnings() {
        return as.warnings;
    }

    List<Expr> timesOf(List<Scope> passed) {
        return passed.stream().flatMap(side -> sides.timesOf(side).stream()).toList();
    }

    Value item(int index) {
        return values.computeIfAbsent(
                index,
                absent -> compiler.compile(
                        items.get(index).term(), new Place("SELECT", perEvent, items.subList(0, index), false)));
    }

    private Query inUsersTerms(Supplier<Query> step) {
        try {
            return step.get();
        } catch (IllegalArgumentException refusal) {
            throw sides.inUsersTerms(refusal);
        }
    }

    private void applyFill() {
        Duration fill = select.fill();
        if (fill != null) {
            builder.fill(fill);
        }
    }

    private void join(int side, Stage stage) {
        Scope joined = scope.sides().get(side);
        locator.run(joined.join(), () -> {
            JoinPlanner join = new JoinPlanner(joined, new Compiler(joined, sides, false, as, locator), as, locator);
            if (stage != Stage.TYPING) {
                join.addTo(builder, sides, options);
            }
        });
    }

    private void window() {
        WindowCall window = select.window();
        if (window != null) {
            locator.run(window.time(), () -> {
                builder.time(as.time(compiler.column(window.time())));
                window.applyTo(
                        builder,
                        amount -> as.number(
                                compiler.compile(amount, new Place("the amount of a bar", true, items, false))));
            });
        }
    }

    private void filter() {
        Term where = select.where();
        if (where != null) {
            builder.where(condition(where, new Place("WHERE", true, items, false)));
        }
        for (Scope side : scope.sides()) {
            if (side.rows instanceof StreamRows stream) {
                // In a join, the stream's relation does the dedup. A spare builder still declares the fields it needs.
                stream.addDedup(scope.isOneStream() ? builder : Query.builder());
            }
        }
    }

    private Expr.OfBoolean condition(Term term, Place place) {
        return locator.get(term, () -> as.condition(compiler.compile(term, place)));
    }

    private void groupBy(Term written) {
        int index = itemIndex(written, "GROUP BY");
        // In "SELECT max(v) AS v ... GROUP BY v" the alias cannot be meant.
        boolean isItem = index >= 0
                && !(written instanceof Term.Name column
                        && items.get(index).term().contains(AggregateCalls::isAggregate)
                        && scope.knows(column));
        Term term = isItem ? items.get(index).term() : written;
        if (select.window() != null && term instanceof Term.Name name && Compiler.bound(name) != null) {
            return;
        }
        Value key =
                compiler.compile(term, new Place("GROUP BY", true, isItem ? items.subList(0, index) : items, false));
        List<Expr> parts = Value.keyParts(key);
        builder.groupBy(parts.toArray(Expr[]::new));
        if (key instanceof Value.Untyped untyped && untyped.companions() != null) {
            Companions companions = untyped.companions();
            Expr.OfText textAlone = parts.get(0).toText();
            keys.add(new SqlPlan.Output(keyName(term), textAlone, companions.number(), companions.bool()));
            Expr.OfText shown = coalesce(textAlone, companions.number().toText());
            compiler.declareKey(term, key, new Value.Untyped(shown, untyped.need(), companions));
        } else {

            keys.add(new SqlPlan.Output(keyName(term), key.expr(), null, null));
            compiler.declareKey(term, key, key instanceof Value.TimeOfDay ? TimesOfDay.like(key, key.expr()) : key);
        }
    }

    private String keyName(Term term) {
        return items.stream()
                .filter(item -> item.term().equals(term))
                .map(Select.Item::name)
                .findFirst()
                .orElse(term instanceof Term.Name name ? selection.heading(name) : "key_" + (keys.size() + 1));
    }

    private void project() {
        for (int i = 0; i < items.size(); i++) {
            if (!selection.isPassed(i)) {
                item(i);
            }
        }
        Term having = select.having();
        if (having != null) {
            builder.having(condition(having, new Place("HAVING", false, items, true)));
        }
    }

    private void qualify() {
        Optional.ofNullable(options.forgetAfter).ifPresent(builder::forgetAfter);
        Term qualify = select.qualify();
        if (qualify != null) {
            builder.qualify(condition(qualify, new Place("QUALIFY", perEvent, selection.qualifyAliases(), true)));
        }
    }

    private static SqlPlan.Output output(String name, Value value) {
        Companions companions = Companions.of(value);
        return companions == null
                ? new SqlPlan.Output(name, value.expr().as(name), null, null)
                : new SqlPlan.Output(name, value.expr().as(name), companions.number(), companions.bool());
    }

    private void orderBy(Select.Sort sort) {
        int index = itemIndex(sort.term(), "ORDER BY");
        Value value =
                index >= 0 ? item(index) : compiler.compile(sort.term(), new Place("ORDER BY", false, items, true));
        Companions companions = Companions.of(value);
        if (companions != null) {
            // Numbers sort before text, and nulls where they were asked for.
            builder.orderBy(value.expr().isNull(), sort.nullsFirst(), false);
            builder.orderBy(companions.number(), sort.descending(), sort.descending());
        }
        builder.orderBy(value.expr(), sort.descending(), sort.nullsFirst());
    }

    /** The selected column that an alias or a position stands for, or -1. */
    private int itemIndex(Term term, String clause) {
        if (term instanceof Term.Name name) {
            return Compiler.aliasIndex(name, items, scope);
        }
        if (term instanceof Term.Literal literal && literal.value() instanceof Long position) {
            if (position < 1 || position > items.size()) {
                throw new SqlException(clause + " " + position + " is no column's position; use 1 to " + items.size());
            }
            return position.intValue() - 1;
        }
        if (term instanceof Term.Literal literal && literal.value() instanceof String text) {
            throw new SqlException(clause + " '" + text + "' is a constant; write a column as " + Names.quoted(text));
        }
        return -1;
    }
}
