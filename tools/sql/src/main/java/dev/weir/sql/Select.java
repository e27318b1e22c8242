package dev.weir.sql;

import dev.weir.sql.internal.syntax.FromItem;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The clauses of a query. It reads at least one table. The window is not among the keys. */
record Select(
        List<Item> items,
        List<From> from,
        @Nullable Term where,
        List<Term> keys,
        @Nullable WindowCall window,
        @Nullable Duration fill,
        @Nullable Term having,
        @Nullable Term qualify,
        List<Sort> order,
        @Nullable Long limit) {
    /** A selected column; its name is its alias, or else its text. */
    record Item(Term term, String name, boolean aliased) {}

    /** A table, and the names that can qualify its columns; each is empty if it is not given. The first has no join. */
    record From(
            Table table,
            String label,
            String alias,
            @Nullable Join join) {
        /** The one name that it has in a join. */
        String qualifier() {
            return !alias.isEmpty() ? alias : table instanceof Table.View view && label.isEmpty() ? view.name() : label;
        }

        /** The name without its first part, if that is the label or the alias. */
        Term.Name unqualified(Term.Name name) {
            return name.without(label).equals(name) ? name.without(alias) : name.without(label);
        }
    }

    /** How a table is joined to those before it. All the conditions, which are the parts of ON, must hold. */
    record Join(
            FromItem.Join.Match match,
            FromItem.Join.Type type,
            List<Term> conditions,
            List<Term.Name> using,
            @Nullable Duration tolerance) {
        boolean isAsOf() {
            return match == FromItem.Join.Match.ASOF;
        }

        boolean keepsLeft() {
            return type == FromItem.Join.Type.LEFT || type == FromItem.Join.Type.FULL;
        }

        boolean keepsRight() {
            return type == FromItem.Join.Type.RIGHT || type == FromItem.Join.Type.FULL;
        }
    }

    record Sort(Term term, boolean descending, boolean nullsFirst) {}

    boolean aggregates() {
        return window != null
                || !keys.isEmpty()
                || having != null
                || (qualify != null && qualify.contains(AggregateCalls::isAggregate))
                || items.stream().anyMatch(item -> item.term().contains(AggregateCalls::isAggregate));
    }

    boolean readsOneInput() {
        return from.size() == 1 && from.get(0).table() instanceof Table.Input;
    }

    /** Whether its columns depend on those of an input. */
    boolean selectsAll() {
        return items.stream().anyMatch(item -> item.term() instanceof Term.Star)
                && from.stream().anyMatch(one -> !(one.table() instanceof Table.View view) || view.selectsAll());
    }
}
