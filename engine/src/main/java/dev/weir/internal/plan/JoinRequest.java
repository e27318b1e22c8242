package dev.weir.internal.plan;

import java.util.List;

/**
 * A join as its user wrote it.
 *
 * @param toleranceNanos a duration or {@link QueryPlan#OFF}
 * @param between a span that holds for the two sides' own times, or {@link JoinPlan.Span#ANY}
 */
public record JoinRequest(
        Form form,
        NamedRelation right,
        List<Node> conditions,
        boolean keepsLeft,
        boolean keepsRight,
        long toleranceNanos,
        JoinPlan.Span between) {
    /** The word before JOIN. */
    public enum Form {
        AS_OF,
        LATEST,
        PLAIN
    }
}
