package dev.weir.internal.api;

import dev.weir.Metrics;
import dev.weir.internal.graph.StepMetrics;
import dev.weir.internal.operator.Load;
import dev.weir.internal.value.Times;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/** A copy of one step's figures. */
record StepView(
        String name,
        String kind,
        String keeps,
        List<Integer> inputs,
        long rows,
        long late,
        OptionalLong watermark,
        Map<String, Long> held,
        Optional<String> waitingFor,
        Optional<String> slowestSource)
        implements Metrics.OfStep {

    static List<Metrics.OfStep> of(List<StepMetrics> steps) {
        return steps.stream().map(step -> of(step, steps)).toList();
    }

    private static Metrics.OfStep of(StepMetrics step, List<StepMetrics> all) {
        Load load = step.load();
        Map<String, Long> held = new LinkedHashMap<>();
        held.put("keys", load.keys());
        held.put("open windows", load.openWindows());
        held.put("rows", load.rows());
        held.values().removeIf(count -> count == 0);
        return new StepView(
                step.name(),
                step.kind(),
                step.keeps(),
                step.inputs.stream().map(all::indexOf).toList(),
                step.rows(),
                load.late(),
                load.watermark() == Times.PLUS_INFINITY ? OptionalLong.empty() : Times.finite(load.watermark()),
                Collections.unmodifiableMap(held),
                step.awaitedStream().map(scan -> scan.stream.name()),
                Optional.ofNullable(step.scan).flatMap(scan -> scan.watermarks.slowestSource()));
    }
}
