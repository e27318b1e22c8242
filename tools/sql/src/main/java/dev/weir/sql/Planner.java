package dev.weir.sql;

import static dev.weir.Expressions.choose;
import static dev.weir.Expressions.coalesce;
import static dev.weir.Expressions.nullOf;

import dev.weir.Expr;
import dev.weir.Query;
import dev.weir.Schema;
import dev.weir.sql.Compiler.Place;
import dev.weir.sql.Value.Companions;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** One pass over a query's clauses, which hands them to a {@link Query.Builder}. */
final class Planner {
    record Result(Query query, List<SqlPlan.Output> outputs, List<SqlPlan.Output> keys) {}

    private final Select select;
    private final Scope scope;
    private final SqlOptions options;
    private final Coercions as;
    private final Compiler compiler;
    private final List<Select.Item> items = new ArrayList<>();
    private final Query.Builder builder = Query.builder();
    private final List<SqlPlan.Output> outputs = new ArrayList<>();
    private final List<SqlPlan.Output> keys = new ArrayList<>();
    private final boolean perEvent;

    Planner(Select select, Scope scope, SqlOptions options) {
        this.select = select;
        this.scope = scope;
        this.options = options;
        as = new Coercions(options.zone);
        compiler = new Compiler(scope, select.window() != null, as);
        perEvent = !select.aggregates();
        expandStars();
        declareTime();
        filter();
        select.keys().forEach(this::groupBy);
        project();
        select.order().forEach(this::orderBy);
    }

    /** Checks the query as a whole, so it is for the last pass alone. */
    Result build() {
        Long limit = select.limit();
        if (limit != null) {
            builder.limit(limit);
        }
        options.configuration.accept(builder.zone(options.zone));
        Stream<Expr> companions = outputs.stream()
                .<Expr>flatMap(output -> Stream.of(output.number(), output.bool()))
                .filter(Objects::nonNull);
        Expr[] columns = Stream.concat(outputs.stream().map(SqlPlan.Output::value), companions)
                .toArray(Expr[]::new);
        return new Result(builder.select(columns), outputs, keys);
    }

    private void expandStars() {
        for (Select.Item item : select.items()) {
            if (!(item.term() instanceof Term.Star)) {
                items.add(item);
            } else if (scope.columns().isEmpty()) {
                throw new SqlException("* stands for the input's columns, and none is known yet; list the columns");
            } else {
                for (int i = 0; i < scope.columns().size(); i++) {
                    items.add(new Select.Item(
                            new Term.Position(i), scope.columns().get(i), false));
                }
            }
            if (items.size() > Schema.MAX_FIELDS) {
                throw item.term() instanceof Term.Star ? scope.tooManyColumns() : Limits.tooManyColumns();
            }
        }
    }

    private void declareTime() {
        WindowCall window = select.window();
        if (window != null) {
            scope.declareTime(window.time());
            window.applyTo(builder);
        }
        if (options.timeColumn != null) {
            scope.declareTime(new Term.Name(List.of(options.timeColumn)));
        }
    }

    private void filter() {
        Term where = select.where();
        if (where != null) {
            builder.where(as.condition(compiler.compile(where, new Place("WHERE", true, items, false))));
        }
        if (!options.dedup.isEmpty()) {
            builder.dedup(identity(options.dedup));
        }
        if (!options.dedupWithinWatermark.isEmpty()) {
            if (!scope.hasTime()) {
                throw new SqlException(
                        "dedup within the watermark needs the event's time; name its column with --time");
            }
            builder.dedupWithinWatermark(identity(options.dedupWithinWatermark));
        }
    }

    /** An id is never rounded, so a JSON number counts by its text. */
    private Expr[] identity(List<String> columns) {
        return columns.stream()
                .map(name -> scope.column(new Term.Name(List.of(name))).expr())
                .toArray(Expr[]::new);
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
        if (key instanceof Value.Untyped untyped && untyped.companions() != null) {
            // JSON numbers are grouped by value, so 1.0 and 1 are one key, and "1" is another.
            Companions companions = untyped.companions();
            Expr.OfText textAlone = choose(companions.number().isNull(), untyped.expr(), nullOf(untyped.expr()));
            builder.groupBy(textAlone, companions.number(), companions.bool());
            keys.add(new SqlPlan.Output(keyName(term), textAlone, companions.number(), companions.bool()));
            Expr.OfText shown = coalesce(textAlone, companions.number().toText());
            compiler.declareKey(term, key, new Value.Untyped(shown, untyped.need(), companions));
        } else {
            builder.groupBy(key.expr());
            keys.add(new SqlPlan.Output(keyName(term), key.expr(), null, null));
            compiler.declareKey(term, key, key);
        }
    }

    private String keyName(Term term) {
        return items.stream()
                .filter(item -> item.term().equals(term))
                .map(Select.Item::name)
                .findFirst()
                .orElse(term instanceof Term.Name name ? name.text() : "key_" + (keys.size() + 1));
    }

    private void project() {
        for (int i = 0; i < items.size(); i++) {
            String name = items.get(i).name();
            Value value = item(i);
            Companions companions = Companions.of(value);
            outputs.add(
                    companions == null
                            ? new SqlPlan.Output(name, value.expr().as(name), null, null)
                            : new SqlPlan.Output(name, value.expr().as(name), companions.number(), companions.bool()));
        }
        Term having = select.having();
        if (having != null) {
            builder.having(as.condition(compiler.compile(having, new Place("HAVING", false, items, true))));
        }
    }

    private Value item(int index) {
        return compiler.compile(items.get(index).term(), new Place("SELECT", perEvent, items.subList(0, index), false));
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
            return compiler.aliasIndex(name, items);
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
