package dev.weir.sql;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Collects the column names that a SELECT mentions, from its syntax alone and without knowing the input. */
final class ColumnNames {
    private final Select select;
    private final Set<String> names = new LinkedHashSet<>();

    private ColumnNames(Select select) {
        this.select = select;
    }

    static Set<String> of(Select select) {
        ColumnNames found = new ColumnNames(select);
        found.collectAll();
        found.names.removeIf(StreamRows.PROCESSING_TIME::equalsIgnoreCase);
        return found.names;
    }

    /** The first argument of its window. */
    static Optional<String> ofTime(Select select) {
        return Optional.ofNullable(select.window())
                .map(window -> window.time() instanceof Term.Name name
                        ? withoutQualifier(name, select)
                        : TermText.of(window.time(), column -> withoutQualifier(column, select)));
    }

    /** Strips a table's qualifier. With one input only an alias is stripped, since its name could begin a JSON path. */
    private static String withoutQualifier(Term.Name name, Select select) {
        return select.from().stream()
                .map(from -> name.without(select.readsOneInput() ? from.alias() : from.qualifier()))
                .filter(rest -> !rest.equals(name))
                .findFirst()
                .orElse(name)
                .text();
    }

    private void collectAll() {
        Optional.ofNullable(select.window()).map(WindowCall::time).ifPresent(time -> {
            if (time instanceof Term.Name name) {
                names.add(withoutQualifier(name, select));
            } else {
                collect(time, List.of());
            }
        });
        List<String> aliases = new ArrayList<>();
        for (Select.From from : select.from()) {
            Select.Join join = from.join();
            if (join != null) {
                join.conditions().forEach(condition -> collect(condition, aliases));
                join.using().forEach(name -> collect(name, aliases));
            }
        }
        Optional.ofNullable(select.where()).ifPresent(where -> collect(where, aliases));
        for (Select.Item item : select.items()) {
            collect(item.term(), aliases);
            if (item.aliased()) {
                aliases.add(item.name());
            }
        }
        Optional.ofNullable(select.window()).map(WindowCall::bars).ifPresent(bars -> collect(bars.amount(), aliases));
        select.keys().forEach(key -> collect(key, aliases));
        Optional.ofNullable(select.having()).ifPresent(having -> collect(having, aliases));
        Optional.ofNullable(select.qualify()).ifPresent(qualify -> collect(qualify, aliases));
        select.order().forEach(sort -> collect(sort.term(), aliases));
    }

    private void collect(Term term, List<String> aliases) {
        if (AggregateCalls.isAggregate(term)) {
            term.children().forEach(child -> collect(child, List.of()));
        } else if (!(term instanceof Term.Name name)) {
            term.children().forEach(child -> collect(child, aliases));
        } else if (!aliases.contains(name.text()) && (select.window() == null || Compiler.bound(name) == null)) {
            names.add(withoutQualifier(name, select));
        }
    }
}
