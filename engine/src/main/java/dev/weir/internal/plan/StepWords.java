package dev.weir.internal.plan;

import java.util.List;
import java.util.stream.Stream;

/** Names the steps of a query for people. */
public final class StepWords {

    private StepWords() {}

    /** What the query does beyond filtering and computing, first step first. */
    public static List<String> ofStateful(QueryPlan query) {
        List<String> words = Stream.concat(
                        new Lineage(query).relations().stream().map(StepWords::kind), Stream.of(kind(query)))
                .filter(word -> !List.of("stream", "lookup table", "select").contains(word))
                .toList();
        return words.isEmpty() ? List.of("select") : words;
    }

    public static String kind(RelationPlan relation) {
        if (relation instanceof RelationPlan.Read read) {
            return read.table() ? "lookup table" : "stream";
        } else if (relation instanceof RelationPlan.View view) {
            return kind(view.query());
        } else if (relation instanceof OverPlan over) {
            return over.functions().isEmpty() ? "time order" : over.running() ? "running OVER" : "ranking";
        } else if (relation instanceof JoinPlan join) {
            return switch (join.kind()) {
                case BACKWARD, FORWARD -> "as-of join";
                case INTERVAL -> "interval join";
                case LATEST -> "latest join";
                case LOOKUP -> "lookup join";
            };
        }
        return "union";
    }

    public static String kind(QueryPlan query) {
        if (!query.aggregated()) {
            return query.dedup().identity().isEmpty() ? "select" : "dedup";
        } else if (query.window() instanceof Window.Grid grid) {
            return grid.sizeNanos() == grid.slideNanos() ? "tumbling windows" : "sliding windows";
        }
        return query.window() instanceof Window.Sessions
                ? "sessions"
                : query.window() instanceof Window.Bars ? "bars" : "groups";
    }
}
