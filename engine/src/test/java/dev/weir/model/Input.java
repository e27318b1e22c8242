package dev.weir.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.Event;
import dev.weir.Expr;
import dev.weir.Expressions;
import dev.weir.Source;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * One event of a script.
 *
 * @param line rises in order of arrival, and identifies the event in rejects and as its source's position
 * @param time null if it has none
 * @param values the fields that are not null
 * @param bad the field or time that could not be read, or null
 */
public record Input(long line, Long time, Map<Expr, Object> values, Expr bad, boolean malformed) {
    /** Adds this event to the source's batch. */
    public void addTo(Source source) {
        write(time == null ? source.event() : source.event(time));
    }

    void write(Event event) {
        values.forEach((field, value) -> set(event, field, value));
        if (bad != null) {
            event.bad(bad, "unreadable " + bad);
        }
        if (malformed) {
            event.malformed("cut short");
        }
        byte[] raw = ("line " + line).getBytes(UTF_8);
        event.raw(raw, 0, raw.length, line).offset(line).add();
    }

    Object get(Expr field) {
        if (field.equals(Expressions.eventTime())) {
            return time == null ? null : Instant.EPOCH.plusNanos(time);
        }
        return values.get(field);
    }

    Input at(Long newTime) {
        return new Input(line, newTime, values, bad, malformed);
    }

    Input with(Expr field, Object value) {
        Map<Expr, Object> changed = new LinkedHashMap<>(values);
        changed.compute(field, (same, old) -> value);
        return new Input(line, time, changed, bad, malformed);
    }

    private static void set(Event event, Expr field, Object value) {
        if (value instanceof Long integer) {
            event.set((Expr.OfInteger) field, integer);
        } else if (value instanceof BigDecimal decimal) {
            event.set((Expr.OfDecimal) field, decimal.unscaledValue().longValueExact(), decimal.scale());
        } else if (value instanceof Double real) {
            event.set((Expr.OfDouble) field, real);
        } else if (value instanceof Boolean truth) {
            event.set((Expr.OfBoolean) field, truth);
        } else if (value instanceof Instant instant) {
            event.set(
                    (Expr.OfTimestamp) field,
                    Duration.between(Instant.EPOCH, instant).toNanos());
        } else {
            event.set((Expr.OfText) field, (String) value);
        }
    }

    @Override
    public String toString() {
        return "#" + line + " t=" + time + " " + values + (bad == null ? "" : " bad " + bad)
                + (malformed ? " malformed" : "");
    }
}
