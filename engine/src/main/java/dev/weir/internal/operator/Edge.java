package dev.weir.internal.operator;

import dev.weir.internal.plan.MovedTime;
import dev.weir.internal.plan.Node;
import dev.weir.internal.time.Clock;
import dev.weir.internal.value.Vector;
import java.time.ZoneId;
import java.util.Objects;

/**
 * The rows that a step gives, as the next step sees them while it is built. A step computes and keeps only the columns and
 * clocks that are asked for, so all must be asked for before the first row.
 */
public interface Edge {
    /** A batch with the same capacity and watermark track as those that the step will push. */
    Batch batch();

    /** The vector that will hold a column. It can have bad values, which the step that needs them must reject. */
    Vector column(int index);

    /** The watermark of a time column. */
    Clock clock(int column);

    /** Adds an operator that takes the rows, and returns it. */
    <T extends Operator> T feed(T consumer);

    /** The watermark of a time column, or of one that a query of this zone has moved or rounded. */
    default Clock clock(Node time, ZoneId zone) {
        MovedTime moved = Objects.requireNonNull(MovedTime.of(time), "not a time column");
        Clock column = clock(moved.column().index());
        return time instanceof Node.Field ? column : column.through(moved.in(zone));
    }
}
