package dev.weir.internal.plan;

import dev.weir.internal.plan.QueryPlan.OutputMode;
import dev.weir.internal.value.Times;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A query's parts as its user gave them, in any order. {@link #plan} binds their columns and chooses what was left open. */
public final class QueryDraft {
    public @Nullable NamedRelation from;
    public final List<JoinRequest> joins = new ArrayList<>();
    public @Nullable Node time;
    public @Nullable Node where;
    public @Nullable Node having;
    public @Nullable Node qualify;
    public QueryPlan.Dedup dedup = QueryPlan.Dedup.NONE;
    public Window window = new Window.None();
    public ZoneId zone = ZoneOffset.UTC;
    public @Nullable OutputMode mode;
    public long fillNanos = QueryPlan.OFF;
    public long latenessNanos;
    public long forgetNanos = QueryPlan.OFF;
    public long triggerNanos = QueryPlan.OFF;
    public final List<QueryPlan.Sort> order = new ArrayList<>();
    public long limit = QueryPlan.OFF;

    /** The places of the keys that are not the same column as an earlier one. */
    public List<Integer> distinct(List<Node> keys) {
        FromClause input = new FromClause(from, joins, zone);
        List<Node> bound =
                keys.stream().map(key -> input.bind(key, namedOrOwnTime(input))).toList();
        return bound.stream().distinct().map(bound::indexOf).toList();
    }

    /** A query that is read as a view appends wherever it can. */
    public QueryPlan plan(List<Node> columns, List<Node> groupKeys, boolean asView) {
        FromClause input = new FromClause(from, joins, zone);
        Node named = namedOrOwnTime(input);
        List<Node> keys = groupKeys.stream().map(key -> input.bind(key, named)).toList();
        Node timeKey = closingKey(keys, input, named, asView || hasOver(columns));
        Node chosenTime = timeKey != null ? timeKey : named;
        UnaryOperator<Node> bind = node -> input.bind(node, named);
        Window boundWindow =
                window instanceof Window.Bars bars ? bars.of(bind.apply(bars.amount()), forgetNanos) : window;
        Window chosenWindow = timeKey != null ? new Window.ByKey() : boundWindow;

        List<Node> outputs =
                Stream.concat(columns.stream().map(bind), keys.stream()).toList();
        boolean closes = !(chosenWindow instanceof Window.None);
        boolean aggregated = closes
                || !keys.isEmpty()
                || having != null
                || (qualify != null && PlanRules.needsGroup(qualify))
                || outputs.stream().anyMatch(PlanRules::needsGroup);
        OutputMode chosenMode = modeFor(aggregated, closes);
        QueryPlan plan = new QueryPlan(
                input.plan(),
                chosenTime,
                outputs,
                where == null ? null : bind.apply(where),
                new QueryPlan.Dedup(dedup.identity().stream().map(bind).toList(), dedup.withinWatermark()),
                aggregated,
                keys,
                chosenWindow,
                zone,
                fillNanos,
                latenessNanos,
                chosenMode,
                triggerFor(aggregated, closes, chosenMode),
                having == null ? null : bind.apply(having),
                order.stream()
                        .map(sort -> new QueryPlan.Sort(bind.apply(sort.by()), sort.descending(), sort.nullsFirst()))
                        .toList(),
                limit);
        if (hasOver(columns)) {
            return OverSteps.plan(plan, columns.size(), qualify == null ? null : bind.apply(qualify), forgetNanos);
        }
        PlanRules.refuseIf(
                qualify != null, "QUALIFY tests a function with OVER; use WHERE or HAVING for any other condition");
        return InnerView.finish(plan);
    }

    public TwinFields twinFields() {
        return joins.isEmpty()
                ? TwinFields.NONE
                : new TwinFields(
                        Stream.concat(Stream.ofNullable(from), joins.stream().map(JoinRequest::right))
                                .flatMap(relation -> relation.handles().stream())
                                .filter(Node.Field.class::isInstance)
                                .toList());
    }

    /** Whether a query of these columns has a function with OVER. */
    public boolean hasOver(List<Node> columns) {
        return columns.stream().anyMatch(OverSteps::hasOver) || (qualify != null && OverSteps.hasOver(qualify));
    }

    private Node namedOrOwnTime(FromClause input) {
        return time != null ? input.bind(time, input.ownTime(false)) : input.ownTime(!(window instanceof Window.None));
    }

    /** The time column among the keys whose watermark closes the groups, if the query has no window and appends. */
    private @Nullable Node closingKey(List<Node> keys, FromClause input, Node ownTime, boolean asView) {
        boolean appendsByDefault =
                (asView || !input.isPlainStream()) && triggerNanos == QueryPlan.OFF && latenessNanos == 0;
        if (!(window instanceof Window.None) || (mode == null ? !appendsByDefault : mode != OutputMode.APPEND)) {
            return null;
        }
        return Stream.concat(Stream.of(ownTime).filter(keys::contains), keys.stream())
                .filter(key -> MovedTime.of(key, input.plan()) != null)
                .findFirst()
                .orElse(null);
    }

    private OutputMode modeFor(boolean aggregated, boolean closes) {
        if (!aggregated && mode != OutputMode.COMPLETE) {
            return OutputMode.APPEND;
        }
        if (mode != null) {
            return mode;
        }
        return closes && latenessNanos == 0 && triggerNanos == QueryPlan.OFF ? OutputMode.APPEND : OutputMode.UPDATE;
    }

    private long triggerFor(boolean aggregated, boolean closes, OutputMode chosen) {
        if (!aggregated) {
            return QueryPlan.OFF;
        }
        return triggerNanos == QueryPlan.OFF && (!closes || chosen == OutputMode.COMPLETE)
                ? Times.SECOND
                : triggerNanos;
    }
}
