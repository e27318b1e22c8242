package dev.weir.internal.operator;

import dev.weir.internal.plan.Node;
import dev.weir.internal.plan.QueryPlan;
import dev.weir.internal.record.RecordView;
import dev.weir.internal.time.SourceState;
import dev.weir.internal.value.Decimal128;
import dev.weir.internal.value.Times;
import dev.weir.internal.value.Vector;
import java.nio.charset.StandardCharsets;

/** Names the event or the row that an error is about, so that the user can find it. */
public final class Subjects {
    private Subjects() {}

    /** A source's events are numbered from 1, across restarts. The source has already counted the whole record. */
    public static String event(SourceState source, RecordView record, int lane) {
        long number = source.events - record.count + record.focused + lane + 1;
        String time = value(record.columns[Node.Field.EVENT_TIME.index()], lane);
        String line = record.line(lane) > 0 ? ", line " + record.line(lane) : "";
        return "event " + number + " of source '" + source.name + "' (time " + time + line + ")";
    }

    /** A window's row, by its keys and its bounds. */
    public static String row(QueryPlan plan, Vector[] keys, Batch rows, int lane) {
        StringBuilder text = new StringBuilder("the row");
        for (int i = 0; i < keys.length; i++) {
            text.append(i == 0 ? " of " : ", ").append(plan.keys().get(i)).append('=');
            text.append(value(keys[i], lane));
        }
        if (plan.windowed()) {
            text.append(" in the window from ").append(Times.instant(rows.windowStarts[lane]));
            text.append(" to ").append(Times.instant(rows.windowEnds[lane]));
        }
        return text.toString();
    }

    static String value(Vector column, int lane) {
        if (!column.isPresent(lane)) {
            return column.states[lane] == Vector.BAD ? "bad" : "null";
        }
        return switch (column.type) {
            case INTEGER -> Long.toString(column.values[lane]);
            case DECIMAL -> new Decimal128().set(column, lane).toBigDecimal().toString();
            case DOUBLE -> Double.toString(column.getDouble(lane));
            case TEXT ->
                new String(column.bytes, column.textOffset(lane), column.textLength(lane), StandardCharsets.UTF_8);
            case BOOLEAN -> Boolean.toString(column.isTrue(lane));
            case TIMESTAMP -> Times.instant(column.values[lane]).toString();
        };
    }
}
