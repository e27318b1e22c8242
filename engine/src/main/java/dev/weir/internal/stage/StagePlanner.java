package dev.weir.internal.stage;

import static dev.weir.internal.access.ApiAccess.API;

import dev.weir.EventStream;
import dev.weir.Expr;
import dev.weir.Query;
import dev.weir.internal.api.Streams;
import dev.weir.internal.graph.Demands;
import dev.weir.internal.plan.JoinPlan;
import dev.weir.internal.plan.Lineage;
import dev.weir.internal.plan.Node;
import dev.weir.internal.plan.QueryPlan;
import dev.weir.internal.plan.RelationPlan;
import dev.weir.internal.plan.StepWords;
import dev.weir.internal.plan.StreamPlan;
import dev.weir.internal.runtime.NoOutput;
import dev.weir.internal.value.Type;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Chooses each stage's keys so that as many steps as possible share them, and plans an earlier stage for each of the others. */
final class StagePlanner {
    private final Streams streams;
    private final Query query;
    private final QueryPlan plan;
    private final Demands demands;
    private final List<Stage> stages = new ArrayList<>();
    private final IdentityHashMap<RelationPlan, Stage> earlier = new IdentityHashMap<>();

    StagePlanner(List<EventStream> declared, Query query) {
        this.query = query;
        streams = new Streams(declared);
        plan = streams.planOf(query);
        if (new Lineage(plan).joins().stream().anyMatch(join -> join.kind() == JoinPlan.Kind.LATEST)) {
            throw new IllegalArgumentException(
                    "a latest join goes by the order of one journal, which a cluster does not have."
                            + " Use an as-of join, or run the query embedded");
        }
        StreamPlan rules =
                new StreamPlan(0, "", List.of(), StreamPlan.Driver.EXPLICIT, 0, QueryPlan.OFF, QueryPlan.OFF, false);
        demands = new Demands(
                declared.stream().map(stream -> API.plan(stream, 0, rules)).toList(), plan, new NoOutput());
    }

    List<Stage> stages() {
        if (plan.isSingleStep()) {
            return List.of(onlyStage());
        }
        List<Stage.Input> inputs = new ArrayList<>();
        RelationPlan.View whole = (RelationPlan.View) place(asView(plan), inputs);
        add(API.newQuery(whole.query(), query.columns(), query.keys()), inputs, null);
        return stages;
    }

    /** A single-step query is split by its public partition keys, since savepoints are sharded by those. */
    private Stage onlyStage() {
        EventStream stream = streams.named(((RelationPlan.Read) plan.from()).stream());
        add(query, List.of(new Stage.Input(stream, stream.name(), false, query.partitionKeys())), null);
        return stages.get(0);
    }

    private static RelationPlan.View asView(QueryPlan query) {
        return RelationPlan.View.of("", query, List.of());
    }

    /** Returns the relation as one stage computes it, from the inputs that this adds. */
    private RelationPlan place(RelationPlan last, List<Stage.Input> inputs) {
        RelationPlan head = last;
        while (!StepKeys.hasState(head) && StepKeys.inputs(head).size() == 1) {
            head = StepKeys.inputs(head).get(0);
        }
        return new Placement(head, chooseKeys(head), demands, border -> read(border, inputs)).placeFrom(last);
    }

    private List<List<Node>> chooseKeys(RelationPlan head) {
        List<List<Node>> own = StepKeys.hasState(head) ? StepKeys.own(head) : List.of();
        Map<List<Node>, Long> costs = new LinkedHashMap<>();
        for (List<Node> key : own) {
            Placement alone = attempt(head, List.of(key));
            if (alone.isSound) {
                // All the events of one moment have the same time, so that keeps only one task busy.
                costs.put(key, alone.cuts() + (key.get(0).type() == Type.TIMESTAMP ? Integer.MAX_VALUE : 0));
            }
        }
        long least = costs.values().stream().min(Long::compare).orElse(0L);
        List<List<Node>> best = costs.keySet().stream()
                .filter(key -> Objects.equals(costs.get(key), least))
                .toList();
        return attempt(head, best).isSound ? best : best.subList(0, 1);
    }

    private Placement attempt(RelationPlan head, List<List<Node>> keys) {
        Placement attempt = new Placement(head, keys, demands, Placement.Border::relation);
        attempt.placeFrom(head);
        return attempt;
    }

    /** One stream that is split in two ways is two inputs. */
    private RelationPlan read(Placement.Border border, List<Stage.Input> inputs) {
        Handoff handoff = border.relation() instanceof RelationPlan.Read
                ? null
                : stageOf(border.relation()).handoff();
        EventStream origin =
                handoff != null ? handoff.stream : streams.named(((RelationPlan.Read) border.relation()).stream());
        List<Node.Field> columns = Streams.read(origin).columns();
        List<Expr> keys = border.keys().stream()
                .map(key -> handoff != null ? handoff.ofFields(key) : StepKeys.inTermsOf(key, columns))
                .map(API::newExpr)
                .toList();
        List<Stage.Input> sameOrigin = inputs.stream()
                .filter(input -> input.origin().equals(origin.name()))
                .toList();
        Stage.Input input = sameOrigin.stream()
                .filter(each -> each.keys().equals(keys))
                .findFirst()
                .orElse(null);
        if (input == null) {
            EventStream own = sameOrigin.isEmpty()
                    ? origin
                    : API.renamed(origin, origin.name() + ", copy " + (sameOrigin.size() + 1));
            input = new Stage.Input(own, origin.name(), handoff != null, keys);
            inputs.add(input);
        }
        return handoff != null ? handoff.restore(input.stream()) : Streams.read(input.stream());
    }

    private Stage stageOf(RelationPlan relation) {
        Stage stage = earlier.get(relation);
        if (stage == null) {
            List<Stage.Input> inputs = new ArrayList<>();
            RelationPlan rows = place(relation, inputs);
            Handoff handoff = new Handoff(nextName(), StepKeys.columns(relation), demands.of(relation), plan.zone());
            stage = add(handoff.queryOf(rows), inputs, handoff);
            earlier.put(relation, stage);
        }
        return stage;
    }

    private String nextName() {
        return "stage " + (stages.size() + 1);
    }

    private Stage add(Query own, List<Stage.Input> inputs, @Nullable Handoff handoff) {
        QueryPlan steps = plan.isSingleStep() ? plan : API.plan(own);
        List<EventStream> tables = new Lineage(steps)
                .reads().stream()
                        .filter(RelationPlan.Read::table)
                        .map(read -> streams.named(read.stream()))
                        .distinct()
                        .toList();
        Stage.Split split = !inputs.get(0).keys().isEmpty()
                ? Stage.Split.BY_KEY
                : StepKeys.readsState(asView(steps)) ? Stage.Split.NOT_AT_ALL : Stage.Split.ANY_WAY;
        Stage stage =
                new Stage(nextName(), own, List.copyOf(inputs), tables, handoff, split, StepWords.ofStateful(steps));
        stages.add(stage);
        return stage;
    }
}
