package dev.weir.internal.plan;

import static dev.weir.internal.plan.PlanRules.refuseIf;

import dev.weir.internal.value.Times;
import dev.weir.internal.value.Type;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Sorts a join's conditions into keys, bounds on time and the rest, and refuses a join whose state could only grow. */
final class JoinRules {
    /** A condition that bounds the distance between a time column of each side. */
    private record Bound(Node left, Node right, JoinPlan.Span span, boolean strict) {
        boolean isOfTheSameColumns(Bound other) {
            return left.equals(other.left) && right.equals(other.right);
        }

        boolean isRounded() {
            return !(left instanceof Node.Field && right instanceof Node.Field);
        }

        boolean isEquality() {
            return span.hasLeast() && span.hasGreatest();
        }
    }

    private final RelationPlan left;
    private final RelationPlan right;
    private final JoinRequest request;
    private final List<Node.Field> fields;
    private final int leftWidth;

    private final List<Node> leftKeys = new ArrayList<>();
    private final List<Node> rightKeys = new ArrayList<>();
    private final List<Node> others = new ArrayList<>();

    /** The fields are those of both sides. */
    JoinRules(RelationPlan left, JoinRequest request, List<Node.Field> fields) {
        this.left = left;
        this.request = request;
        this.fields = fields;
        right = request.right().plan();
        leftWidth = left.traits().types().size();
    }

    JoinPlan plan(List<Node> conditions, Node leftTime, ZoneId zone) {
        List<Node> terms = new ArrayList<>();
        conditions.forEach(condition -> addTerms(condition, terms));
        boolean asOf = request.form() == JoinRequest.Form.AS_OF;
        boolean lookup = right instanceof RelationPlan.Read read && read.table();
        boolean interval = request.form() == JoinRequest.Form.PLAIN && !lookup;
        refuseIf(lookup && asOf, "a lookup table has no time, so it takes a plain JOIN and no ASOF JOIN");
        refuseIf(!asOf && request.toleranceNanos() != QueryPlan.OFF, "only an ASOF JOIN has a TOLERANCE");
        refuseIf(!interval && !request.between().equals(JoinPlan.Span.ANY), "only an interval join has a span of time");
        refuseIf(
                !interval && request.keepsRight(),
                "only an interval join can be RIGHT or FULL; any other gives at most one row for each left one");
        if (interval) {
            return interval(terms, leftTime, zone);
        }
        return asOf ? asOf(terms, leftTime, zone) : withoutTime(lookup, terms, zone);
    }

    private static void addTerms(Node condition, List<Node> terms) {
        if (condition instanceof Node.Call call && call.op() == Op.AND) {
            call.children().forEach(side -> addTerms(side, terms));
        } else if (!condition.equals(new Node.Literal(Type.BOOLEAN, true))) {
            terms.add(condition);
        }
    }

    private JoinPlan withoutTime(boolean lookup, List<Node> terms, ZoneId zone) {
        terms.forEach(this::sort);
        refuseFurtherConditions(lookup ? "a join with a lookup table" : "a LATEST JOIN");
        refuseIf(
                !lookup && (left.traits().waits() || right.traits().waits()),
                "a LATEST JOIN goes by the order of the journal, so it reads streams, or views that only filter and"
                        + " compute; use an ASOF JOIN after a window or another join");
        return join(lookup ? JoinPlan.Kind.LOOKUP : JoinPlan.Kind.LATEST, null, JoinPlan.Span.ANY, zone);
    }

    private JoinPlan asOf(List<Node> terms, Node leftTime, ZoneId zone) {
        Bound bound = null;
        for (Node term : terms) {
            Bound found = bound(term);
            if (bound == null && found != null && !found.isEquality()) {
                bound = found;
            } else {
                sort(term);
            }
        }
        refuseFurtherConditions("an ASOF JOIN");
        bound = bound != null ? bound : ofOwnTimes(leftTime, new JoinPlan.Span(Times.MINUS_INFINITY, 0));
        long tolerance = request.toleranceNanos();
        // The tolerance counts from the left time itself, which a strict bound has just left out.
        long reach = tolerance - (bound.strict ? 1 : 0);
        JoinPlan.Span span = bound.span;
        if (span.hasGreatest()) {
            long least = tolerance == QueryPlan.OFF ? span.least() : Times.minus(span.greatest(), reach);
            return join(JoinPlan.Kind.BACKWARD, bound, new JoinPlan.Span(least, span.greatest()), zone);
        }
        refuseIf(
                tolerance == QueryPlan.OFF,
                "an ASOF JOIN that looks forward could wait for ever, so it needs a TOLERANCE, such as TOLERANCE '5s'");
        return join(
                JoinPlan.Kind.FORWARD, bound, new JoinPlan.Span(span.least(), Times.plus(span.least(), reach)), zone);
    }

    private JoinPlan interval(List<Node> terms, Node leftTime, ZoneId zone) {
        List<Bound> bounds = new ArrayList<>();
        if (!request.between().equals(JoinPlan.Span.ANY)) {
            bounds.add(ofOwnTimes(leftTime, request.between()));
        }
        terms.stream().map(this::bound).filter(Objects::nonNull).forEach(bounds::add);
        // Prefer a bound on exact times to one on rounded times, since it usually lets rows expire sooner.
        bounds.sort(Comparator.comparing(Bound::isRounded));
        for (Bound chosen : bounds) {
            JoinPlan.Span span = bounds.stream()
                    .filter(chosen::isOfTheSameColumns)
                    .map(Bound::span)
                    .reduce(JoinPlan.Span.ANY, JoinPlan.Span::and);
            if (span.hasLeast() && span.hasGreatest()) {
                for (Node term : terms) {
                    Bound bound = bound(term);
                    if (bound == null || !bound.isOfTheSameColumns(chosen)) {
                        sort(term);
                    }
                }
                return join(JoinPlan.Kind.INTERVAL, chosen, span, zone);
            }
        }
        throw new IllegalArgumentException("this join would keep every row of both sides for ever; use an ASOF JOIN,"
                + " bound one side's time column by the other's with BETWEEN, or make the right side a lookup table"
                + " (--lookup; in Java Join.asOf, between or EventStream.lookupTable)");
    }

    private Bound ofOwnTimes(Node leftTime, JoinPlan.Span span) {
        List<Integer> rights = right.traits().timeColumns();
        if (!(leftTime instanceof Node.Field field) || rights.size() != 1) {
            throw new IllegalArgumentException("the join needs one time column on each side;"
                    + " select them in the views, and compare them in the join's condition");
        }
        return new Bound(field, fields.get(leftWidth + rights.get(0)), span, false);
    }

    private @Nullable Bound bound(Node term) {
        boolean negated = term instanceof Node.Call not && not.op() == Op.NOT;
        if (!((negated ? term.children().get(0) : term) instanceof Node.Call call)
                || !(call.op() == Op.LESS || (call.op() == Op.EQUAL && !negated))) {
            return null;
        }
        // NOT (a < b) is b <= a.
        MovedTime lesser = timeColumn(call.children().get(negated ? 1 : 0));
        MovedTime greater = timeColumn(call.children().get(negated ? 0 : 1));
        if (lesser == null || greater == null || isLeft(lesser.column()) == isLeft(greater.column())) {
            return null;
        }
        boolean leftIsLesser = isLeft(lesser.column());
        MovedTime ofLeft = leftIsLesser ? lesser : greater;
        MovedTime ofRight = leftIsLesser ? greater : lesser;
        long distance = Times.minus(ofLeft.offsetNanos(), ofRight.offsetNanos());
        boolean strict = call.op() == Op.LESS && !negated;
        JoinPlan.Span span = new JoinPlan.Span(distance, distance);
        if (call.op() == Op.LESS) {
            span = leftIsLesser
                    ? new JoinPlan.Span(Times.plus(distance, strict ? 1 : 0), Times.PLUS_INFINITY)
                    : new JoinPlan.Span(Times.MINUS_INFINITY, Times.minus(distance, strict ? 1 : 0));
        }
        return new Bound(ofLeft.base(), ofRight.base(), span, strict);
    }

    private @Nullable MovedTime timeColumn(Node node) {
        return readsOnly(node, true) ? MovedTime.of(node, left) : readsOnly(node, false) ? ofRightSide(node) : null;
    }

    private @Nullable MovedTime ofRightSide(Node node) {
        return MovedTime.of(overRightSide(node), right) == null ? null : MovedTime.of(node);
    }

    private void sort(Node term) {
        for (int first = 0; first < 2 && term instanceof Node.Call call && call.op() == Op.EQUAL; first++) {
            Node one = call.children().get(first);
            Node other = call.children().get(1 - first);
            if (readsOnly(one, true) && readsOnly(other, false)) {
                leftKeys.add(one);
                rightKeys.add(overRightSide(other));
                return;
            }
        }
        others.add(term);
    }

    private boolean readsOnly(Node node, boolean leftSide) {
        return node.contains(Node.Field.class::isInstance)
                && !node.contains(part -> part instanceof Node.Field field && isLeft(field) != leftSide);
    }

    private boolean isLeft(Node.Field field) {
        return field.index() < leftWidth;
    }

    private Node overRightSide(Node node) {
        return node.replace(part -> part instanceof Node.Field field
                ? new Node.Field(field.index() - leftWidth, field.type(), field.name())
                : null);
    }

    private void refuseFurtherConditions(String join) {
        refuseIf(
                !others.isEmpty(),
                join + " matches by equal keys" + (join.contains("ASOF") ? " and one inequality of time columns" : "")
                        + " alone, so its ON cannot hold " + others
                        + "; a WHERE tests the match, and a view filters a side before the join");
    }

    private JoinPlan join(JoinPlan.Kind kind, @Nullable Bound bound, JoinPlan.Span span, ZoneId zone) {
        Stream.of(leftKeys, rightKeys, others).forEach(nodes -> PlanRules.checkPerEvent(nodes, "a join's ON"));
        List<String> names = fields.stream().map(Node.Field::name).toList();
        return JoinPlan.of(
                kind,
                new JoinPlan.Side(
                        left,
                        names.subList(0, leftWidth),
                        leftKeys,
                        bound == null ? QueryPlan.NO_TIME : bound.left,
                        request.keepsLeft()),
                new JoinPlan.Side(
                        right,
                        names.subList(leftWidth, names.size()),
                        rightKeys,
                        bound == null ? QueryPlan.NO_TIME : overRightSide(bound.right),
                        request.keepsRight()),
                span,
                others.stream()
                        .reduce((one, other) -> Calls.of(Op.AND, Type.BOOLEAN, one, other))
                        .orElse(null),
                zone);
    }
}
