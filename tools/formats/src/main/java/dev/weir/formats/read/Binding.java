package dev.weir.formats.read;

import dev.weir.Expr;
import dev.weir.Expressions;
import dev.weir.Schema;
import dev.weir.formats.internal.value.FieldKind;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Says which column gives an event its time, and which feeds each field of a schema. A column may feed several fields.
 * Immutable.
 *
 * <p>A CSV column's name matches exactly if it can, else ignoring case and surrounding spaces. Other names match only
 * exactly. In JSON, {@code data.p} is the field {@code p} of the object {@code data}, or a field with that very name,
 * and {@code bids.0} is the first element of an array. An object or an array, read as text, is its JSON.
 */
public final class Binding {
    record Entry(FieldKind kind, Expr field, String column) {}

    final List<Entry> entries;
    final @Nullable String timeColumn;
    final @Nullable Schema schema;
    final @Nullable Computation computedTime;
    final boolean needsTimeOfDay;

    private Binding(Builder builder) {
        computedTime = builder.computedTime;
        needsTimeOfDay = builder.needsTimeOfDay;
        List<Entry> all = new ArrayList<>(builder.entries);
        timeColumn = builder.timeColumn;
        schema = builder.schema;
        if (timeColumn != null) {
            all.add(0, new Entry(FieldKind.TIME, Expressions.eventTime(), timeColumn));
        }
        entries = List.copyOf(all);
    }

    private Binding(Binding all, Columns header) {
        entries = all.entries.stream()
                .filter(entry -> entry.kind == FieldKind.TIME
                        || header.resolve(entry.column).isPresent())
                .toList();
        timeColumn = all.timeColumn;
        schema = all.schema;
        computedTime = all.computedTime;
        needsTimeOfDay = all.needsTimeOfDay;
    }

    /** Without the fields whose columns a CSV header lacks, which so stay null. */
    Binding within(Columns header) {
        return header.isComplete() ? new Binding(this, header) : this;
    }

    public static Builder builder() {
        return new Builder();
    }

    /** Each column once. */
    List<String> columns() {
        Stream<String> bound = entries.stream()
                .filter(entry -> computedTime == null || entry.kind != FieldKind.TIME)
                .map(Entry::column);
        return Stream.concat(bound, computedTime == null ? Stream.empty() : computedTime.columns().stream())
                .distinct()
                .toList();
    }

    /** Collects the pairs of field and column. */
    public static final class Builder {
        private final List<Entry> entries = new ArrayList<>();
        private @Nullable String timeColumn;
        private @Nullable Schema schema;

        private @Nullable Computation computedTime;
        private boolean needsTimeOfDay;

        private Builder() {}

        /** The schema of the sources that will be fed. With it, files are appended by column, which is faster. */
        public Builder schema(Schema schema) {
            this.schema = schema;
            return this;
        }

        /** The column of the event's time. Without one, events have no time. */
        public Builder time(String column) {
            timeColumn = column;
            computedTime = null;
            return this;
        }

        /** The event's time is read from a text that is computed from other columns. The name is for messages. */
        public Builder time(String name, Computation text) {
            timeColumn = name;
            computedTime = text;
            return this;
        }

        /** Gives a warning if the first time is only a date. Use it when windows are shorter than a day. */
        public Builder needsTimeOfDay() {
            needsTimeOfDay = true;
            return this;
        }

        /** Reads a column as the field's type. A value that is not of that type is a bad value. */
        public Builder field(Expr field, String column) {
            return add(kindOf(field), field, column);
        }

        /** Sets the field only where the value is written as a number in JSON or line protocol. Never a bad value. */
        public Builder jsonNumber(Expr.OfDecimal field, String column) {
            return add(FieldKind.JSON_NUMBER, field, column);
        }

        /** Sets the field only where the value is written as a boolean in JSON or line protocol. Never a bad value. */
        public Builder jsonBoolean(Expr.OfBoolean field, String column) {
            return add(FieldKind.JSON_BOOLEAN, field, column);
        }

        public Binding build() {
            return new Binding(this);
        }

        private Builder add(FieldKind kind, Expr field, String column) {
            entries.add(new Entry(kind, field, column));
            return this;
        }

        private static FieldKind kindOf(Expr field) {
            if (field instanceof Expr.OfText) {
                return FieldKind.TEXT;
            } else if (field instanceof Expr.OfDecimal) {
                return FieldKind.DECIMAL;
            } else if (field instanceof Expr.OfInteger) {
                return FieldKind.INTEGER;
            } else if (field instanceof Expr.OfDouble) {
                return FieldKind.DOUBLE;
            }
            return field instanceof Expr.OfBoolean ? FieldKind.BOOLEAN : FieldKind.TIMESTAMP;
        }
    }
}
