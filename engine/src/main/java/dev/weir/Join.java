package dev.weir;

import dev.weir.internal.plan.JoinPlan;
import dev.weir.internal.plan.JoinRequest;
import dev.weir.internal.plan.Node;
import dev.weir.internal.plan.QueryPlan;
import dev.weir.internal.value.Times;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/**
 * How a query's rows so far, the left side, meet those of another relation. Immutable. Among its conditions, each equality
 * between the sides is a key, and a null key matches nothing. It gives only matched rows unless it is made {@link #left}.
 *
 * <pre>{@code
 * Query.from(trades).join(Join.asOf(quotes, symbol.equalTo(quoted)).tolerance(ofSeconds(5))).select(price, bid, ask);
 * }</pre>
 */
public final class Join {
    final JoinRequest request;

    private Join(JoinRequest request) {
        this.request = request;
    }

    /**
     * Each left row meets the newest right row at or before its time, once the right watermark has passed that. One condition
     * can compare time columns in place of that rule: strictly, with one moved by a constant, or looking forward.
     */
    public static Join asOf(Relation right, Expr.OfBoolean... conditions) {
        return of(JoinRequest.Form.AS_OF, right, conditions);
    }

    /** Each left row meets, at once, the right row that came last before it in the journal. */
    public static Join latest(Relation right, Expr.OfBoolean... conditions) {
        return of(JoinRequest.Form.LATEST, right, conditions);
    }

    /**
     * With a lookup table, each left row meets the table's row of its key. Otherwise every pair that meets the conditions is
     * given, and they or {@link #between} must bound a time column of one side by one of the other.
     */
    public static Join with(Relation right, Expr.OfBoolean... conditions) {
        return of(JoinRequest.Form.PLAIN, right, conditions);
    }

    private static Join of(JoinRequest.Form form, Relation right, Expr.OfBoolean[] conditions) {
        List<Node> nodes =
                Stream.of(conditions).map(condition -> condition.node).toList();
        return new Join(new JoinRequest(form, right.named, nodes, false, false, QueryPlan.OFF, JoinPlan.Span.ANY));
    }

    /** Also gives each left row that matches nothing, with nulls on the right. */
    public Join left() {
        return changed(true, request.keepsRight(), request.toleranceNanos(), request.between());
    }

    /** Also gives each right row of an interval join that matches nothing. */
    public Join right() {
        return changed(request.keepsLeft(), true, request.toleranceNanos(), request.between());
    }

    /** Short for {@code left().right()}. */
    public Join full() {
        return left().right();
    }

    /** An as-of join matches no row that is further away than this. */
    public Join tolerance(Duration limit) {
        return changed(
                request.keepsLeft(),
                request.keepsRight(),
                Times.nonNegative(limit, "the tolerance"),
                request.between());
    }

    /**
     * The right row's time less the left one's is from {@code least} to {@code greatest}, both included, as with SQL's BETWEEN.
     * So {@code between(ofSeconds(-1), ofSeconds(2))} matches from a second before the left row to two seconds after it.
     */
    public Join between(Duration least, Duration greatest) {
        JoinPlan.Span span =
                new JoinPlan.Span(Times.nanos(least, "a join's bound"), Times.nanos(greatest, "a join's bound"));
        if (span.least() > span.greatest()) {
            throw new IllegalArgumentException(
                    "a join's span ends before it begins; a time before the left row's is negative");
        }
        return changed(request.keepsLeft(), request.keepsRight(), request.toleranceNanos(), span);
    }

    private Join changed(boolean keepsLeft, boolean keepsRight, long toleranceNanos, JoinPlan.Span between) {
        return new Join(new JoinRequest(
                request.form(), request.right(), request.conditions(), keepsLeft, keepsRight, toleranceNanos, between));
    }
}
