package dev.weir.sql;

import dev.weir.sql.internal.syntax.Expression;
import dev.weir.sql.internal.syntax.FromItem;
import dev.weir.sql.internal.syntax.QueryExpression;
import dev.weir.sql.internal.syntax.SqlText;
import dev.weir.sql.internal.syntax.View;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Turns queries into {@link Select}s. Each is lowered with the views that it can see, of which a later hides an
 * earlier.
 */
final class SelectLowering {
    private final SqlText text;
    private final Locator locator;
    private final TermLowering terms;
    private final List<Select> all = new ArrayList<>();
    private int subqueries;

    SelectLowering(SqlText text, Locator locator) {
        this.text = text;
        this.locator = locator;
        terms = new TermLowering(text, locator);
    }

    /** Every SELECT so far. */
    List<Select> all() {
        return List.copyOf(all);
    }

    List<String> warnings() {
        return List.copyOf(terms.warnings);
    }

    Select outermost(QueryExpression query, List<Table.View> visible) {
        List<Select> branches = branches(query, visible);
        return branches.size() == 1 ? branches.get(0) : allOf(view("union", branches, query.at()), query.at());
    }

    /** {@code SELECT * FROM table}. */
    Select allOf(Table table, int at) {
        Select.Item star = new Select.Item(new Term.Star(""), "*", false);
        String label = table instanceof Table.Input input ? input.name() : "";
        Select.From from = locator.note(new Select.From(table, label, "", null), at);
        return add(
                new Select(List.of(star), List.of(from), null, List.of(), null, null, null, null, List.of(), null), at);
    }

    /** It cannot have the name of one of its siblings. */
    Table.View view(View view, List<Table.View> visible, List<Table.View> siblings) {
        if (table(view.name(), siblings) instanceof Table.View) {
            throw text.error(view.at(), "there is already a view " + Names.quoted(view.name()) + "; use another name");
        }
        return view(view.name(), branches(view.query(), visible), view.at());
    }

    static Table table(String name, List<Table.View> visible) {
        for (int i = visible.size() - 1; i >= 0; i--) {
            if (visible.get(i).name().equalsIgnoreCase(name)) {
                return visible.get(i);
            }
        }
        return new Table.Input(name);
    }

    private Table.View view(String name, List<Select> branches, int at) {
        Table.View view = Table.View.of(name, branches);
        if (view.depth() > Limits.VIEW_DEPTH) {
            throw text.error(at, Limits.TOO_MANY_VIEWS);
        }
        for (Select branch : branches) {
            if (!branch.order().isEmpty() || branch.limit() != null) {
                throw locator.locate(
                        branch,
                        new SqlException("a view only appends rows, so it has no ORDER BY or LIMIT;"
                                + " put them in the outermost query"));
            }
        }
        return locator.note(view, at);
    }

    private List<Select> branches(QueryExpression query, List<Table.View> visible) {
        if (query instanceof QueryExpression.With with) {
            List<Table.View> inner = new ArrayList<>(visible);
            for (View view : with.views()) {
                inner.add(view(view, inner, inner.subList(visible.size(), inner.size())));
            }
            return branches(with.body(), inner);
        } else if (query instanceof QueryExpression.UnionAll union) {
            List<Select> branches = new ArrayList<>();
            union.branches().forEach(branch -> branches.addAll(branches(branch, visible)));
            return List.copyOf(branches);
        }
        return List.of(select((QueryExpression.Select) query, visible));
    }

    private Select select(QueryExpression.Select select, List<Table.View> visible) {
        List<Select.From> from = new ArrayList<>();
        FromItem written = select.from();
        addFrom(written == null ? new FromItem.Named(select.at(), "", null) : written, null, visible, from);
        terms.useWindows(select.windows());
        List<Select.Item> items = select.items().stream().map(this::item).toList();
        Term where = optional(select.where());
        List<Term> keys = new ArrayList<>();
        WindowCall window = null;
        for (Expression expression : select.groupBy()) {
            Term key = terms.lower(expression);
            if (!(key instanceof Term.Call call) || !WindowCall.FUNCTIONS.contains(call.function())) {
                keys.add(key);
            } else if (window == null) {
                window = locator.get(call, () -> WindowCall.of(call));
            } else {
                throw text.error(expression.at(), "a SELECT has one window; put the first in a view, and read that");
            }
        }
        Duration fill = duration(select.fill(), "FILL '1h'");
        Term having = optional(select.having());
        List<Select.Sort> order = select.orderBy().stream()
                .map(key -> new Select.Sort(terms.lower(key.value()), key.descending(), key.nullsFirst()))
                .toList();
        return add(
                new Select(
                        items,
                        List.copyOf(from),
                        where,
                        List.copyOf(keys),
                        window,
                        fill,
                        having,
                        optional(select.qualify()),
                        order,
                        select.limit()),
                select.at());
    }

    private Select add(Select select, int at) {
        if (all.size() == Limits.SELECTS) {
            throw text.error(at, Limits.TOO_MANY_SELECTS);
        }
        all.add(select);
        return locator.note(select, at);
    }

    private void addFrom(FromItem item, Select.@Nullable Join how, List<Table.View> visible, List<Select.From> from) {
        if (item instanceof FromItem.Join join) {
            addFrom(join.left(), null, visible, from);
            addFrom(join.right(), join(join), visible, from);
            return;
        }
        Select.From added;
        if (item instanceof FromItem.Named named) {
            String alias = Objects.requireNonNullElse(named.alias(), "");
            added = new Select.From(table(named.name(), visible), named.name(), alias, how);
        } else {
            FromItem.Subquery subquery = (FromItem.Subquery) item;
            String alias = Objects.requireNonNullElse(subquery.alias(), "");
            String name = alias.isEmpty() ? "subquery " + ++subqueries : alias;
            added = new Select.From(view(name, branches(subquery.query(), visible), item.at()), "", alias, how);
        }
        if (from.stream().anyMatch(other -> other.qualifier().equalsIgnoreCase(added.qualifier()))) {
            throw text.error(
                    item.at(),
                    "two sides of the join are named " + Names.quoted(added.qualifier()) + "; give one an alias");
        }
        from.add(locator.note(added, item.at()));
    }

    private Select.Join join(FromItem.Join written) {
        Term on = optional(written.on());
        List<Term.Name> using = written.using().stream()
                .map(name -> (Term.Name) terms.lower(name))
                .toList();
        Select.Join join = new Select.Join(
                written.match(),
                written.type(),
                on == null ? List.of() : JoinConditions.split(on),
                using,
                duration(written.tolerance(), "TOLERANCE '5s'"));
        locator.run(locator.note(join, written.at()), () -> JoinConditions.check(join));
        return join;
    }

    private Select.Item item(QueryExpression.Select.Item item) {
        Term term = terms.lower(item.value());
        String alias = item.alias();
        if (alias != null) {
            return new Select.Item(term, alias, true);
        }
        return new Select.Item(term, term instanceof Term.Name name ? name.text() : item.text(), false);
    }

    private @Nullable Duration duration(@Nullable Expression expression, String example) {
        Term term = optional(expression);
        return term == null ? null : locator.get(term, () -> WindowCall.duration(term, example));
    }

    private @Nullable Term optional(@Nullable Expression expression) {
        return expression == null ? null : terms.lower(expression);
    }
}
