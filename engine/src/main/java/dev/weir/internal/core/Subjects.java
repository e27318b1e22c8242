package dev.weir.internal.core;

import dev.weir.internal.plan.Node;
import dev.weir.internal.plan.QueryPlan;
import dev.weir.internal.record.RecordView;
import dev.weir.internal.value.Decimal128;
import dev.weir.internal.value.Times;
import dev.weir.internal.value.Vector;
import java.nio.charset.StandardCharsets;

/** Names the event or the row that an error is about, so that the user can find it. */
final class Subjects {
    private Subjects() {}

    /** A source's events are numbered from 1, across restarts. The source has already counted the whole record. */
    static String event(SourceState source, RecordView record, int lane) {
        long number = source.events - record.count + lane + 1;
        String time = value(record.columns[Node.Field.EVENT_TIME.index()], lane);
        String line = record.line(lane) > 0 ? ", line " + record.line(lane) : "";
        return "event " + number + " of source '" + source.name + "' (time " + time + line + ")";
    }

    /** The inputs are those of a {@link RowLayout}. */
    static String row(QueryPlan plan, Vector[] inputs, int lane) {
        StringBuilder text = new StringBuilder("the row");
        for (int i = 0; i < plan.keys().size(); i++) {
            text.append(i == 0 ? " of " : ", ").append(plan.keys().get(i)).append('=');
            text.append(value(inputs[RowLayout.FIRST_KEY + i], lane));
        }
        if (plan.windowed()) {
            text.append(" in the window from ").append(value(inputs[RowLayout.WINDOW_START], lane));
            text.append(" to ").append(value(inputs[RowLayout.WINDOW_END], lane));
        }
        return text.toString();
    }

    private static String value(Vector column, int lane) {
        if (!column.isPresent(lane)) {
            return "null";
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
