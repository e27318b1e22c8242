package dev.weir.internal.stage;

import dev.weir.internal.graph.Demands;
import dev.weir.internal.plan.JoinPlan;
import dev.weir.internal.plan.Node;
import dev.weir.internal.plan.OverPlan;
import dev.weir.internal.plan.QueryPlan;
import dev.weir.internal.plan.RelationPlan;
import dev.weir.internal.plan.Window;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;

/**
 * One attempt to lay out a stage. It walks from the stage's last step towards its inputs, carrying the keys that the
 * stage is to be split by. A step that cannot be split by those keys goes into an earlier stage.
 */
final class Placement {
    /** Where the stage reads a stream, or the rows of an earlier stage, split by these expressions of that relation's columns. */
    record Border(RelationPlan relation, List<Node> keys) {}

    final List<Border> borders = new ArrayList<>();

    /** False if a step neither fits the keys nor can be left to an earlier stage. */
    boolean isSound = true;

    private final Demands demands;
    private final Function<Border, RelationPlan> reader;
    private final IdentityHashMap<RelationPlan, Map<List<Node>, RelationPlan>> placed = new IdentityHashMap<>();
    private final RelationPlan head;
    private final List<List<Node>> headKeys;

    /**
     * @param head the last step with state, which is split by {@code headKeys}. Without any, the stage is one task
     * @param reader gives what stands for a border in the stage's own plan
     */
    Placement(RelationPlan head, List<List<Node>> headKeys, Demands demands, Function<Border, RelationPlan> reader) {
        this.head = head;
        this.headKeys = headKeys;
        this.demands = demands;
        this.reader = reader;
    }

    /** The stage's own plan for a relation that is the head, or reads it through steps that have no state. */
    @SuppressWarnings("ReferenceEquality")
    RelationPlan placeFrom(RelationPlan last) {
        if (last != head) {
            return rebuild(last, List.of(placeFrom(StepKeys.inputs(last).get(0))));
        }
        return last instanceof RelationPlan.Read ? place(last, List.of(), true) : placeInputs(last, headKeys, true);
    }

    long cuts() {
        return borders.stream()
                .filter(border -> !(border.relation instanceof RelationPlan.Read))
                .count();
    }

    private RelationPlan place(RelationPlan step, List<Node> keys, boolean mayCut) {
        Map<List<Node>, RelationPlan> known = placed.computeIfAbsent(step, absent -> new HashMap<>());
        RelationPlan own = known.get(keys);
        if (own == null) {
            own = placeAnew(step, keys, mayCut);
            known.put(keys, own);
        }
        return own;
    }

    private RelationPlan placeAnew(RelationPlan step, List<Node> keys, boolean mayCut) {
        if (step instanceof RelationPlan.Read) {
            isSound &= keys.stream().noneMatch(key -> key.contains(Node.Field.PROCESSING_TIME::equals));
            return border(step, keys);
        }
        List<List<Node>> passed = keys.stream()
                .map(key -> StepKeys.through(step, key))
                .filter(Objects::nonNull)
                .toList();
        // A stage without keys runs as one task, so it leaves any step that has keys to an earlier, parallel stage.
        boolean fits = keys.isEmpty()
                ? !StepKeys.hasState(step) || StepKeys.own(step).isEmpty()
                : passed.size() == keys.size();
        // A cut turns the step's rows into a stream, which can carry the watermark of only one time column.
        if (!fits && mayCut && demands.of(step).clocks().size() <= 1) {
            return border(step, keys);
        }
        if (passed.size() < keys.size()) {
            isSound = false;
            return step;
        }
        return placeInputs(step, passed, mayCut);
    }

    private RelationPlan placeInputs(RelationPlan step, List<List<Node>> keys, boolean mayCut) {
        // Fill and bars end at the greatest time of the source events, which an earlier stage would not pass on.
        boolean needsEvents = step instanceof RelationPlan.View view
                && (view.query().fillNanos() != QueryPlan.OFF || view.query().window() instanceof Window.Bars);
        List<RelationPlan> inputs = new ArrayList<>();
        for (RelationPlan input : StepKeys.inputs(step)) {
            int side = inputs.size();
            inputs.add(place(input, keys.stream().map(key -> key.get(side)).toList(), mayCut && !needsEvents));
        }
        return rebuild(step, inputs);
    }

    private RelationPlan border(RelationPlan relation, List<Node> keys) {
        Border border = new Border(relation, keys);
        borders.add(border);
        return reader.apply(border);
    }

    private static RelationPlan rebuild(RelationPlan step, List<RelationPlan> inputs) {
        if (step instanceof RelationPlan.View view) {
            return RelationPlan.View.of(view.name(), view.query().over(inputs.get(0)), view.columnNames());
        } else if (step instanceof JoinPlan join) {
            return join.over(
                    inputs.get(0),
                    inputs.size() > 1 ? inputs.get(1) : join.right().rows());
        } else if (step instanceof OverPlan over) {
            return over.over(inputs.get(0));
        }
        return RelationPlan.Union.of(
                inputs.stream().map(RelationPlan.View.class::cast).toList());
    }
}
