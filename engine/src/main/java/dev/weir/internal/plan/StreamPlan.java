package dev.weir.internal.plan;

import dev.weir.internal.value.Times;
import dev.weir.internal.value.Type;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;

/**
 * A stream's columns and its rules for time, which all its queries share.
 *
 * @param id what the journal knows it by
 * @param name empty for the stream of an engine that was built from a schema
 * @param columns the two times, then the schema's fields
 * @param idleNanos a timeout or {@link QueryPlan#OFF}
 * @param maxAheadNanos a limit or {@link QueryPlan#OFF}
 */
public record StreamPlan(
        int id,
        String name,
        List<Node.Field> columns,
        Driver driver,
        long delayNanos,
        long idleNanos,
        long maxAheadNanos,
        boolean processingTime) {
    /** What moves the watermark. */
    public enum Driver {
        EVENTS,
        EXPLICIT,
        CLOCK,
        /** Only the end of input. */
        BATCH,
        /** Nothing, since its events are the changes to a lookup table. */
        TABLE
    }

    /** The latest time that is not from the future, for an event that was committed at this reading of the clock. */
    public long latestTimeAt(long stamp) {
        return maxAheadNanos == QueryPlan.OFF || maxAheadNanos == Times.PLUS_INFINITY
                ? Times.PLUS_INFINITY
                : Times.plus(stamp, maxAheadNanos);
    }

    /** Whether one silent source holds the watermark back for good. */
    public boolean waitsForEverySource() {
        return (driver == Driver.EVENTS || driver == Driver.EXPLICIT) && idleNanos == QueryPlan.OFF;
    }

    public boolean isTable() {
        return driver == Driver.TABLE;
    }

    public StreamPlan withId(int other) {
        return new StreamPlan(other, name, columns, driver, delayNanos, idleNanos, maxAheadNanos, processingTime);
    }

    public StreamPlan withColumns(List<Node.Field> others) {
        return new StreamPlan(id, name, others, driver, delayNanos, idleNanos, maxAheadNanos, processingTime);
    }

    /** The same stream at a time when the engine did not have it, so that it holds no other back. */
    public StreamPlan absent() {
        return new StreamPlan(id, name, columns, Driver.TABLE, 0, QueryPlan.OFF, QueryPlan.OFF, false);
    }

    /** The stream that has this {@link #definition}. */
    public static StreamPlan defined(int id, String name, List<Node.Field> columns, Map<String, String> parts) {
        UnaryOperator<String> part = key -> Objects.requireNonNull(parts.get(key), key);
        return new StreamPlan(
                id,
                name,
                columns,
                Driver.valueOf(part.apply("watermark").toUpperCase(Locale.ROOT)),
                nanos(part.apply("delay")),
                nanos(part.apply("idle")),
                nanos(part.apply("max-ahead")),
                part.apply("time").equals("processing"));
    }

    private static long nanos(String described) {
        return described.equals("off") ? QueryPlan.OFF : Times.described(described);
    }

    public List<Type> types() {
        return columns.stream().map(Node.Field::type).toList();
    }

    /** All that decides the rows, by name, as a state directory stores it. */
    public Map<String, String> definition() {
        Map<String, String> parts = new LinkedHashMap<>();
        parts.put("watermark", driver.name().toLowerCase(Locale.ROOT));
        parts.put("delay", Times.describe(delayNanos));
        parts.put("idle", idleNanos == QueryPlan.OFF ? "off" : Times.describe(idleNanos));
        parts.put("max-ahead", maxAheadNanos == QueryPlan.OFF ? "off" : Times.describe(maxAheadNanos));
        parts.put("time", processingTime ? "processing" : "event");
        return parts;
    }
}
