package dev.weir.sql;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The clauses of a query. The window is not among the keys. */
record Select(
        List<Item> items,
        From from,
        @Nullable Term where,
        List<Term> keys,
        @Nullable WindowCall window,
        @Nullable Term having,
        List<Sort> order,
        @Nullable Long limit) {
    /** A selected column; its name is its alias, or else its text. */
    record Item(Term term, String name, boolean aliased) {}

    /** The names that can qualify a column; each is empty if it is not given. */
    record From(String label, String alias) {
        /** The name without its first part, if that is the label or the alias. */
        Term.Name unqualified(Term.Name name) {
            List<String> parts = name.parts();
            boolean qualified = parts.size() > 1
                    && (parts.get(0).equalsIgnoreCase(label) || parts.get(0).equalsIgnoreCase(alias));
            return qualified ? new Term.Name(parts.subList(1, parts.size())) : name;
        }

        /** The same for the alias alone: the label can just as well be the start of a JSON path. */
        Term.Name withoutAlias(Term.Name name) {
            return new From(alias, alias).unqualified(name);
        }
    }

    record Sort(Term term, boolean descending, boolean nullsFirst) {}

    boolean aggregates() {
        return window != null
                || !keys.isEmpty()
                || having != null
                || items.stream().anyMatch(item -> item.term().contains(AggregateCalls::isAggregate));
    }
}
