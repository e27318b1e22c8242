package dev.weir.model;

import dev.weir.EventStream;
import dev.weir.Expr;
import dev.weir.Expressions;
import dev.weir.Schema;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** A stream or a lookup table of a dataflow. A table has no sources. */
record Feed(EventStream stream, Map<Column, Expr> fields, Options options) {
    /** Each has its fields in an order of its own, so that no step can mistake one's columns for another's. */
    static Feed random(Dice dice, String name, Options options) {
        Schema.Builder schema = Schema.builder();
        Map<Column, Expr> fields = new EnumMap<>(Column.class);
        for (Column column : dice.pickSome(4, List.of(Column.K, Column.V, Column.P, Column.A))) {
            String field = column.name().toLowerCase(Locale.ROOT);
            fields.put(
                    column,
                    switch (column) {
                        case K -> schema.text(field);
                        case P -> schema.decimal(field);
                        default -> schema.integer(field);
                    });
        }
        fields.put(Column.B, fields.get(Column.A));
        Column.TIMES.forEach(column -> fields.put(column, Expressions.eventTime()));
        if (options.sources().isEmpty()) {
            return new Feed(EventStream.lookupTable(name, schema.build()), fields, options);
        }
        EventStream stream = EventStream.named(name, schema.build()).delay(Duration.ofNanos(options.delay()));
        return new Feed(
                options.idle() == null ? stream : stream.idle(Duration.ofNanos(options.idle())), fields, options);
    }

    Map<Column, Object> valuesOf(Input event) {
        return Column.each(column -> {
            Expr field = fields.get(column);
            if (field.equals(event.bad())) {
                return Fact.BAD;
            } else if (Column.TIMES.contains(column)) {
                return event.time();
            }
            return event.values().get(field);
        });
    }

    @Override
    public String toString() {
        return stream + (stream.isLookupTable() ? "" : " " + options);
    }
}
