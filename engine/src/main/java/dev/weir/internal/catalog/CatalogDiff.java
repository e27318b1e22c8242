package dev.weir.internal.catalog;

import dev.weir.internal.catalog.Difference.Kind;
import dev.weir.internal.plan.Lineage;
import dev.weir.internal.plan.Node;
import dev.weir.internal.plan.QueryPlan;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a start would change in a catalog, and the catalog that would follow. Streams, fields and queries are matched by name. */
public final class CatalogDiff {
    /** The parts of a query that its outermost step's state does not depend on. */
    private static final Set<String> STATELESS_PARTS = Set.of("columns", "where", "having", "order by", "limit");

    private static final List<String> PARTS_WITH_AGGREGATES = List.of("columns", "having", "order by");
    private static final List<String> FIXED_RULES = List.of("watermark", "time");

    public final List<Difference> differences = new ArrayList<>();

    /** Differences that no change can bridge. */
    public final List<String> conflicts = new ArrayList<>();

    /** The stored catalog, with what format 1 did not store filled in from the wanted one. */
    public final Catalog before;

    /** The catalog after the change. Its new and changed queries have new ids, and no first state yet. */
    public final Catalog after;

    /** For each stream, the names of the stored fields that are dropped or change their type. */
    private final Map<String, Set<String>> retyped = new HashMap<>();

    private final Map<String, QueryPlan> plans;
    private int nextQueryId;

    public CatalogDiff(Catalog stored, Catalog wanted, Map<String, QueryPlan> plans, int firstFreeQueryId) {
        this.plans = plans;
        nextQueryId = firstFreeQueryId;
        before = stored.assumingAggregatorsOf(wanted);
        Catalog.differences(before.properties(), wanted.properties())
                .forEach(line -> note(Kind.PROPERTY, "", line.strip()));
        List<Catalog.Stream> streams = new ArrayList<>();
        before.streams()
                .forEach(old ->
                        streams.add(compare(old, wanted.stream(old.name()).orElse(null))));
        for (Catalog.Stream stream : wanted.streams()) {
            if (before.stream(stream.name()).isEmpty()) {
                note(Kind.NEW_STREAM, stream.name(), "the stream '" + stream.name() + "' is new");
                streams.add(new Catalog.Stream(streams.size(), stream.name(), stream.columns(), stream.options()));
            }
        }
        List<Catalog.Query> queries = new ArrayList<>();
        for (Catalog.Query old : before.queries()) {
            wanted.query(old.name())
                    .ifPresentOrElse(
                            now -> queries.add(compare(old, now)),
                            () -> note(Kind.DROPPED_QUERY, old.name(), "the query '" + old.name() + "' is dropped"));
        }
        for (Catalog.Query query : wanted.queries()) {
            if (before.query(query.name()).isEmpty()) {
                note(Kind.NEW_QUERY, query.name(), "the query '" + query.name() + "' is new");
                queries.add(renumbered(query));
            }
        }
        after = new Catalog(wanted.properties(), streams, queries);
    }

    private void note(Kind kind, String subject, String description) {
        differences.add(new Difference(kind, subject, description));
    }

    private Catalog.Stream compare(Catalog.Stream old, Catalog.@Nullable Stream now) {
        if (now == null) {
            if (!old.isDropped()) {
                note(Kind.DROPPED_STREAM, old.name(), "the stream '" + old.name() + "' is dropped");
            }
            return old.dropped();
        }
        if (old.isDropped()) {
            note(Kind.NEW_STREAM, old.name(), "the stream '" + old.name() + "' is back");
        }
        now.options().forEach((rule, value) -> {
            String line = old.label(rule) + ": was " + old.options().get(rule) + ", now " + value;
            if (FIXED_RULES.contains(rule) && !value.equals(old.options().get(rule))) {
                conflicts.add("  " + line);
            } else if (!value.equals(old.options().get(rule))) {
                note(Kind.RULE, old.name(), line);
            }
        });
        compareFields(old, now);
        return new Catalog.Stream(old.id(), old.name(), now.columns(), now.options());
    }

    private void compareFields(Catalog.Stream old, Catalog.Stream now) {
        for (Node.Field field : old.columns()) {
            if (now.columns().stream().noneMatch(field::isLike)) {
                note(
                        Kind.DROPPED_FIELD,
                        old.name(),
                        old.label("the field " + field.name() + " "
                                        + field.type().label()) + " is dropped");
                retyped.computeIfAbsent(old.name(), name -> new HashSet<>()).add(field.name());
            }
        }
        for (Node.Field field : now.columns()) {
            if (old.columns().stream().noneMatch(field::isLike)) {
                note(
                        Kind.NEW_FIELD,
                        old.name(),
                        old.label("the field " + field.name() + " "
                                        + field.type().label()) + " is new");
            }
        }
    }

    private Catalog.Query compare(Catalog.Query old, Catalog.Query now) {
        boolean sameTypes = !readsRetypedField(now.name());
        if (sameTypes && old.parts().equals(now.parts())) {
            return old;
        }
        boolean keeps = sameTypes && keepsState(old, now);
        note(
                keeps ? Kind.CHANGED_QUERY : Kind.REBUILT_QUERY,
                old.name(),
                "the query '" + old.name() + "' changes, and "
                        + (keeps ? "keeps its state" : "is rebuilt from the journal")
                        + Catalog.differences(old.parts(), now.parts()).stream()
                                .map(line -> "\n" + line)
                                .collect(Collectors.joining()));
        return renumbered(now);
    }

    private boolean readsRetypedField(String query) {
        QueryPlan plan = Objects.requireNonNull(plans.get(query));
        return new Lineage(plan)
                .reads().stream()
                        .flatMap(read -> retyped.getOrDefault(read.stream(), Set.of()).stream())
                        .anyMatch(plan::mayRead);
    }

    private Catalog.Query renumbered(Catalog.Query query) {
        return new Catalog.Query(nextQueryId++, query.name(), query.parts(), query.aggregates(), 0);
    }

    private static boolean keepsState(Catalog.Query old, Catalog.Query now) {
        boolean sameAggregates = Set.copyOf(old.aggregates()).equals(Set.copyOf(now.aggregates()))
                || PARTS_WITH_AGGREGATES.stream().allMatch(part -> hasSame(old, now, part));
        return sameAggregates
                && Stream.concat(old.parts().keySet().stream(), now.parts().keySet().stream())
                        .allMatch(part -> STATELESS_PARTS.contains(part) || hasSame(old, now, part));
    }

    public static boolean hasSame(Catalog.Query old, Catalog.Query now, String part) {
        return Objects.equals(old.parts().get(part), now.parts().get(part));
    }

    /** The names of a changed query's steps, from the first up to but not including the first that differs. */
    public List<String> unchangedSteps(Catalog.Query old, Catalog.Query now) {
        if (readsRetypedField(now.name()) || !hasSame(old, now, Catalog.AGGREGATORS)) {
            return List.of();
        }
        return IntStream.iterate(1, number -> number + 1)
                .mapToObj(Lineage::stepName)
                .takeWhile(step -> now.parts().containsKey(step) && hasSame(old, now, step))
                .toList();
    }
}
