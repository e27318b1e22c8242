package dev.weir.internal.plan;

import dev.weir.internal.value.Times;
import dev.weir.internal.value.Type;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A join, whose columns are those of its left side and then those of its right.
 *
 * @param residual what else a pair must meet, over the columns of both sides
 */
public record JoinPlan(
        Kind kind,
        Side left,
        Side right,
        Span span,
        @Nullable Node residual,
        ZoneId zone,
        Traits traits) implements RelationPlan {
    /** Which right rows a left one matches. */
    public enum Kind {
        /** The newest in the span. */
        BACKWARD,
        /** The oldest in the span. */
        FORWARD,
        /** All in the span. */
        INTERVAL,
        /** The last to have arrived. */
        LATEST,
        /** The one that a lookup table holds. */
        LOOKUP;

        public boolean needsTime() {
            return this != LATEST && this != LOOKUP;
        }
    }

    /**
     * One side. Its expressions read its own columns.
     *
     * @param columnNames for messages
     * @param time a time column, or {@link QueryPlan#NO_TIME}
     * @param outer whether its rows are given even if they match nothing
     */
    public record Side(RelationPlan rows, List<String> columnNames, List<Node> keys, Node time, boolean outer) {
        Side over(RelationPlan other) {
            return new Side(other, columnNames, keys, time, outer);
        }
    }

    /** The least and the greatest that a right row's time less a left one's may be. An open end is infinite. */
    public record Span(long least, long greatest) {
        public static final Span ANY = new Span(Times.MINUS_INFINITY, Times.PLUS_INFINITY);

        public boolean hasLeast() {
            return least != Times.MINUS_INFINITY;
        }

        public boolean hasGreatest() {
            return greatest != Times.PLUS_INFINITY;
        }

        public Span and(Span other) {
            return new Span(Math.max(least, other.least), Math.min(greatest, other.greatest));
        }
    }

    /** The same join of other relations, which have the same columns. */
    public JoinPlan over(RelationPlan lefts, RelationPlan rights) {
        return of(kind, left.over(lefts), right.over(rights), span, residual, zone);
    }

    static JoinPlan of(Kind kind, Side left, Side right, Span span, @Nullable Node residual, ZoneId zone) {
        Traits lefts = left.rows.traits();
        Traits rights = right.rows.traits();
        List<Integer> times = new ArrayList<>(right.outer ? List.of() : lefts.timeColumns());
        if (kind == Kind.INTERVAL && !left.outer) {
            rights.timeColumns().forEach(column -> times.add(lefts.types().size() + column));
        }
        List<Type> types =
                Stream.concat(lefts.types().stream(), rights.types().stream()).toList();
        Traits both = Traits.ofBoth(types, times, lefts, rights);
        // These joins give rows both when a row arrives and when a watermark moves. An earlier step that holds rows
        // moves its watermark only once a batch, so the order of rows would depend on the batches.
        boolean interleaves = kind == Kind.FORWARD || (kind == Kind.INTERVAL && (left.outer || right.outer));
        Traits traits = new Traits(
                types,
                times,
                both.streams(),
                both.waits() || kind.needsTime(),
                both.stepwise() || (interleaves && both.waits()));
        return new JoinPlan(kind, left, right, span, residual, zone, traits);
    }
}
