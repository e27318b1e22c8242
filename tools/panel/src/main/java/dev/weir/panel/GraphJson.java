package dev.weir.panel;

import dev.weir.Metrics;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The steps of all queries as one graph, in which a stream is drawn once however many read it. */
final class GraphJson {
    private final List<Json> nodes = new ArrayList<>();
    private final Map<String, Integer> streams = new HashMap<>();

    private GraphJson() {}

    static List<Json> of(Metrics metrics) {
        GraphJson graph = new GraphJson();
        metrics.queries().forEach(graph::add);
        return graph.nodes;
    }

    private void add(Metrics.OfQuery query) {
        List<Integer> places = new ArrayList<>();
        for (Metrics.OfStep step : query.steps()) {
            boolean isStream = step.inputs().isEmpty();
            int place = isStream ? streams.computeIfAbsent(step.name(), name -> nodes.size()) : nodes.size();
            places.add(place);
            if (place == nodes.size()) {
                boolean isOutput = places.size() == query.steps().size();
                nodes.add(new Json()
                        .put("query", isStream ? null : query.name())
                        .put("isOutput", isOutput)
                        .put("name", step.name())
                        .put("kind", step.kind())
                        .put("keeps", step.keeps())
                        .put("inputs", step.inputs().stream().map(places::get).toList())
                        .put("rows", step.rows())
                        .put("late", isOutput && query.steps().size() == 2 ? query.late() : step.late())
                        .put("watermark", StateJson.millis(step.watermark()))
                        .put("held", held(step))
                        .put("waitingFor", step.waitingFor().orElse(null))
                        .put("slowestSource", step.slowestSource().orElse(null))
                        .put("trouble", isOutput ? Health.trouble(query).orElse(null) : null));
            }
        }
    }

    private static Json held(Metrics.OfStep step) {
        Json held = new Json();
        step.held().forEach(held::put);
        return held;
    }
}
