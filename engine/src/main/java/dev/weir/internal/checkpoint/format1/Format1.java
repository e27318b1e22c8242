package dev.weir.internal.checkpoint.format1;

import dev.weir.internal.catalog.Catalog;
import dev.weir.internal.graph.QueryGraph;
import dev.weir.internal.graph.SectionIds;
import dev.weir.internal.plan.Node;
import dev.weir.internal.plan.QueryPlan;
import dev.weir.internal.plan.Window;
import dev.weir.internal.state.StateReader;
import dev.weir.internal.time.SourceState;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Format 1 stored the contents of a query's sections one after another, with nothing to say what they were. This class
 * works that out from the query, by the rules of that time, and names each layout as a later snapshot would.
 */
public final class Format1 {
    public static final int NUMBER = 1;

    /** The version of every section's layout. */
    private static final int VERSION = 1;

    private static final List<String> STREAM_OPTIONS = List.of("watermark", "delay", "idle", "max-ahead", "time");
    private static final String FIRST_PART = "columns of ";

    private Format1() {}

    /**
     * Reads the catalog that follows the format number. A query's id is its position in the catalog, and each of its
     * parts was stored as "PART of QUERY".
     */
    public static Catalog readCatalog(StateReader in) {
        List<Node.Field> columns = Catalog.readColumns(in);
        Map<String, String> properties = in.readMap();
        Map<String, String> options = new LinkedHashMap<>();
        List<Catalog.Query> queries = new ArrayList<>();
        in.readMap().forEach((name, value) -> {
            if (name.startsWith(FIRST_PART)) {
                queries.add(new Catalog.Query(
                        queries.size(), name.substring(FIRST_PART.length()), new LinkedHashMap<>(), List.of(), 0));
            }
            if (!queries.isEmpty()) {
                queries.get(queries.size() - 1).parts().put(name.substring(0, name.indexOf(" of ")), value);
            } else if (STREAM_OPTIONS.contains(name)) {
                options.put(name, value);
            }
        });
        return new Catalog(properties, List.of(new Catalog.Stream(0, "", columns, options)), queries);
    }

    public static void readQuery(StateReader in, QueryGraph graph) {
        QueryPlan plan = graph.plan;
        graph.section(SectionIds.COUNTERS, "counters", VERSION).read(in);
        graph.section(SectionIds.TIME, "time", VERSION).read(in);
        for (SourceState source : graph.watermarks().sources()) {
            // Events from the future counted in a source's greatest time, but not in the stream's.
            source.greatestTime =
                    Math.min(source.greatestTime, graph.watermarks().greatestTime());
        }
        if (!plan.dedup().identity().isEmpty()) {
            graph.section(SectionIds.DEDUP, "identities", VERSION).read(in);
        }
        if (plan.aggregated()) {
            readWindows(in, graph);
        }
        graph.finishReading();
    }

    private static void readWindows(StateReader in, QueryGraph graph) {
        QueryPlan plan = graph.plan;
        boolean sessions = plan.window() instanceof Window.Sessions;
        boolean triggered = plan.triggerNanos() != QueryPlan.OFF;
        graph.section(SectionIds.WINDOWS, sessions ? "sessions" : hadPanes(plan) ? "panes" : "slices", VERSION)
                .read(in);
        if (triggered) {
            graph.section(SectionIds.TRIGGER, "touched keys", VERSION).read(in);
        }
        boolean couldDelete = plan.latenessNanos() > 0 && (plan.having() != null || sessions);
        if (plan.mode() == QueryPlan.OutputMode.UPDATE && (triggered || couldDelete)) {
            graph.section(SectionIds.CHANGELOG, "given rows", VERSION).read(in);
        }
    }

    private static boolean hadPanes(QueryPlan plan) {
        return plan.window() instanceof Window.Grid grid
                && grid.sizeNanos() == grid.slideNanos()
                && plan.mode() == QueryPlan.OutputMode.APPEND
                && plan.fillNanos() == QueryPlan.OFF
                && plan.rowExpressions().stream().noneMatch(node -> node.contains(Node.Previous.class::isInstance));
    }
}
