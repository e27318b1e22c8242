package dev.weir.cli.internal.run;

import dev.weir.Metrics;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** A run's figures over all its streams and queries. */
record Totals(long events, List<Metrics.OfQuery> queries, Plan plan) {
    Totals(Metrics metrics, Plan plan) {
        this(metrics.sources().stream().mapToLong(Metrics.OfSource::events).sum(), metrics.queries(), plan);
    }

    /** Adds a later stage of a replay. Its counts continue those of the earlier stage, so they replace them. */
    Totals then(Metrics later) {
        Map<String, Metrics.OfQuery> byName = new LinkedHashMap<>();
        Stream.concat(queries.stream(), later.queries().stream()).forEach(query -> byName.put(query.name(), query));
        return new Totals(Math.max(events, new Totals(later, plan).events), List.copyOf(byName.values()), plan);
    }

    Totals of(Metrics.OfQuery query) {
        return new Totals(query.events(), List.of(query), plan);
    }

    /** Adds up a count over the queries. It is for rows and windows, each of which belongs to one query. */
    long sum(ToLongFunction<Metrics.OfQuery> count) {
        return queries.stream().mapToLong(count).sum();
    }

    /**
     * Totals a count of events, such as the late ones, without counting an event twice. Queries that share a stream see
     * the same events, so this takes the greatest count, and adds only those of queries over other streams.
     */
    long once(ToLongFunction<Metrics.OfQuery> count) {
        Set<String> counted = new HashSet<>();
        long total = 0;
        for (Metrics.OfQuery query : queries.stream()
                .sorted(Comparator.comparingLong(count).reversed())
                .toList()) {
            List<String> streams =
                    plan.only(query.name()).queries().get(0).query().streams();
            if (Collections.disjoint(counted, streams)) {
                counted.addAll(streams);
                total += count.applyAsLong(query);
            }
        }
        return total;
    }

    /** The least of all, which is empty while any query has none. */
    OptionalLong watermark() {
        return queries.stream().allMatch(query -> query.watermark().isPresent())
                ? queries.stream()
                        .flatMapToLong(query -> query.watermark().stream())
                        .min()
                : OptionalLong.empty();
    }

    Duration delayToKeepAll() {
        return Collections.max(
                queries.stream().map(Metrics.OfQuery::delayToKeepAll).toList());
    }
}
