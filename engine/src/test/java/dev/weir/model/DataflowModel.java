package dev.weir.model;

import dev.weir.Reject;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntToLongFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** What the rules say that a dataflow gives, and at which moment. It shares no code with the engine. */
final class DataflowModel {
    final Rejects rejects = new Rejects();
    final Tape tape;
    final List<Fact> rows;

    private final Stage last;
    private final Map<Stage, Set<Use>> uses = new HashMap<>();
    private final Map<Stage, History> histories = new HashMap<>();

    /** Each step of the dataflow's script holds at most one event. */
    DataflowModel(Dataflow dataflow) {
        last = dataflow.last;
        tape = new Tape(
                dataflow.feeds.stream()
                        .filter(feed -> !feed.stream().isLookupTable())
                        .toList(),
                dataflow.steps());
        Use output = new Use(dataflow.selected, false, false);
        use(dataflow.last, output);
        rows = history(dataflow.last).facts().stream()
                .filter(fact -> !rejects.judge(fact, output))
                .toList();
    }

    void use(Stage stage, Use use) {
        if (uses.computeIfAbsent(stage, any -> new HashSet<>()).add(use)) {
            stage.use(this, use);
        }
    }

    /**
     * Judges a row that a step is about to keep, or to drop others for, so that one with a bad value "does nothing else".
     * What later steps use counts too, unless they have a condition. Returns whether it is rejected.
     */
    boolean judgeOnArrival(Stage stage, Fact fact, Use own, UnaryOperator<Use> ofInput) {
        List<Optional<Reject.Reason>> verdicts = uses.get(stage).stream()
                .map(use -> Rejects.verdict(fact, use.conditional() ? own : ofInput.apply(use)))
                .distinct()
                .toList();
        if (verdicts.size() > 1) {
            throw new Unspecified("whether a view rejects a value that only some of its readers need");
        }
        verdicts.get(0).ifPresent(reason -> rejects.add(fact, reason));
        return verdicts.get(0).isPresent();
    }

    boolean isLast(Stage stage) {
        return stage.equals(last);
    }

    History history(Stage stage) {
        if (!histories.containsKey(stage)) {
            histories.put(stage, stage.history(this));
        }
        return histories.get(stage);
    }

    /** A value for the start, and one for each moment. */
    long[] track(IntToLongFunction valueAfter) {
        return IntStream.rangeClosed(0, tape.steps.size()).mapToLong(valueAfter).toArray();
    }
}
