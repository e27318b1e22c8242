package dev.weir.internal.plan;

import dev.weir.internal.value.Times;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Describes in words what state each kind of step keeps, and for how long. */
public final class StateDescriptions {
    public static final String NOTHING = "nothing";

    private StateDescriptions() {}

    public static String of(StreamPlan stream) {
        String delay = Times.describe(stream.delayNanos());
        return switch (stream.driver()) {
            case EVENTS ->
                "a watermark " + (stream.delayNanos() == 0 ? "at" : delay + " behind")
                        + " its slowest source's latest time";
            case CLOCK -> "a watermark " + (stream.delayNanos() == 0 ? "at" : delay + " behind") + " the clock";
            case EXPLICIT -> "the least watermark that its sources give";
            case BATCH -> "no watermark before the end of input";
            case TABLE -> "nothing; its rows are kept by the joins that read it";
        };
    }

    public static String of(QueryPlan query) {
        List<String> parts = new ArrayList<>();
        QueryPlan.Dedup dedup = query.dedup();
        if (!dedup.identity().isEmpty()) {
            parts.add("each distinct " + list(dedup.identity())
                    + (dedup.withinWatermark()
                            ? ", until the watermark is a delay past it"
                            : dedup.expires() ? ", until the watermark passes it" : ", for ever"));
        }
        if (query.aggregated()) {
            parts.add("the aggregates" + groups(query) + ", " + lifetime(query));
        }
        return parts.isEmpty() ? NOTHING : String.join("; and ", parts);
    }

    private static String groups(QueryPlan query) {
        Window window = query.window();
        String unit = window instanceof Window.Grid grid
                ? (grid.months() > 0 ? grid.months() + "mo" : Times.describe(grid.sizeNanos())) + " window"
                : window instanceof Window.Sessions ? "session" : window instanceof Window.Bars ? "open bar" : "";
        String each = Stream.of(list(query.keys()), unit)
                .filter(words -> !words.isEmpty())
                .collect(Collectors.joining(" and "));
        return each.isEmpty() ? "" : " of each " + each;
    }

    private static String lifetime(QueryPlan query) {
        Window window = query.window();
        if (query.mode() == QueryPlan.OutputMode.COMPLETE || window instanceof Window.None) {
            return "for ever";
        }
        if (window instanceof Window.Bars bars) {
            return "until the bar is full" + orForgotten(bars.forgetNanos())
                    + "; and each row until the watermark passes it";
        }
        long after =
                Times.plus(query.latenessNanos(), window instanceof Window.Sessions sessions ? sessions.gapNanos() : 0);
        String end = window instanceof Window.ByKey ? "its time" : "its end";
        return "until the watermark " + (after == 0 ? "passes " : "is " + Times.describe(after) + " past ") + end
                + (query.fillNanos() == QueryPlan.OFF
                        ? ""
                        : "; and each key for " + Times.describe(query.fillNanos()) + " more");
    }

    private static String orForgotten(long nanos) {
        return nanos == QueryPlan.OFF ? "" : " or silent for " + Times.describe(nanos);
    }

    public static String of(JoinPlan join) {
        String key = join.right().keys().isEmpty()
                ? ""
                : " of each " + list(join.right().keys());
        JoinPlan.Span span = join.span();
        return switch (join.kind()) {
            case LOOKUP -> "the table's row" + key + ", until it is removed";
            case LATEST -> "the last right row" + key + ", for ever";
            case BACKWARD ->
                "a left row until the right watermark passes it; a right row until a newer one replaces it"
                        + (span.hasLeast()
                                ? ", or the left watermark is " + past(-span.least())
                                : ", and the last" + key + " for ever");
            case FORWARD ->
                "a left row until its match is certain, or "
                        + (span.hasGreatest() ? "the right watermark is " + past(span.greatest()) : "the input ends")
                        + "; the right rows that are ahead of the left watermark";
            case INTERVAL ->
                "a left row until the right watermark is " + past(span.greatest())
                        + "; a right row until the left watermark is " + past(-span.least());
        };
    }

    private static String past(long nanos) {
        return nanos == 0 ? "past it" : Times.describe(Math.abs(nanos)) + (nanos > 0 ? " past it" : " short of it");
    }

    public static String of(OverPlan over) {
        String partition = over.partition().isEmpty() ? "" : " of each " + list(over.partition());
        if (!over.running()) {
            return (over.top() == null ? "the rows" : "the first " + over.top().limit() + " rows") + partition
                    + ", until the watermark passes its time";
        }
        return "each row until the watermark passes it"
                + (over.functions().isEmpty()
                        ? ""
                        : "; and the frames and running values" + partition
                                + (over.forgetNanos() == QueryPlan.OFF
                                        ? ", for as long as a later row could need them"
                                        : ", until it is silent for " + Times.describe(over.forgetNanos())));
    }

    private static String list(List<Node> nodes) {
        return nodes.stream()
                .map(node -> node instanceof Node.Field field ? field.name() : node.toString())
                .distinct()
                .collect(Collectors.joining(", "));
    }
}
