package dev.weir.formats.read;

import dev.weir.Event;
import dev.weir.Expr;

/** Sets one field of an event from one column's value. */
final class FieldWriter {
    /** The column's place among the extractor's. */
    final int index;

    private final Binding.Kind kind;
    private final Expr field;
    private final String column;
    private final Habits habits;
    private final byte fixedMark;
    private final NumberReader numbers = new NumberReader();
    final TimeReader times;

    /** @param fixedMark the decimal mark, or 0 if the values have to show it */
    FieldWriter(Binding.Entry entry, int index, String column, Habits habits, byte fixedMark, TimeReader times) {
        this.kind = entry.kind();
        this.field = entry.field();
        this.index = index;
        this.column = column;
        this.habits = habits;
        this.fixedMark = fixedMark;
        this.times = times;
    }

    /** Sets the event's time and returns it, or returns the least long. */
    long writeTime(Extractor values, Event event) {
        if (hasValue(values, event)) {
            byte[] bytes = values.bytes;
            int from = Text.skipSpaces(bytes, values.starts[index], values.ends[index]);
            int to = Text.trimEnd(bytes, from, values.ends[index]);
            String fault = times.read(bytes, from, to);
            if (fault == null) {
                event.time(times.nanos);
                return times.nanos;
            }
            refuse(bytes, from, to, fault, event);
        }
        return Long.MIN_VALUE;
    }

    void write(Extractor values, Event event) {
        byte type = values.types[index];
        if ((kind == Binding.Kind.JSON_NUMBER && type != Extractor.NUMBER)
                || (kind == Binding.Kind.JSON_BOOLEAN && type != Extractor.BOOLEAN)
                || !hasValue(values, event)) {
            return;
        }
        byte[] bytes = values.bytes;
        int from = values.starts[index];
        int to = values.ends[index];
        if (kind == Binding.Kind.TEXT) {
            event.set((Expr.OfText) field, bytes, from, to - from);
            return;
        }
        from = Text.skipSpaces(bytes, from, to);
        to = Text.trimEnd(bytes, from, to);
        if (field instanceof Expr.OfBoolean) {
            writeBoolean(bytes, from, to, event);
        } else if (kind == Binding.Kind.TIMESTAMP) {
            writeTimestamp(bytes, from, to, event);
        } else {
            writeNumber(bytes, from, to, type, event);
        }
    }

    private boolean hasValue(Extractor values, Event event) {
        byte type = values.types[index];
        if (type == Extractor.CONFLICT) {
            event.bad(field, values.conflict(index));
        }
        return type >= Extractor.STRING;
    }

    private void writeNumber(byte[] bytes, int from, int to, byte type, Event event) {
        byte mark = type == Extractor.NUMBER ? (byte) '.' : fixedMark != 0 ? fixedMark : habits.decimalMark;
        if (!numbers.read(bytes, from, to, mark) && !(mark == 0 && learnMark(bytes, from, to))) {
            if (kind != Binding.Kind.JSON_NUMBER && !Text.meansNull(bytes, from, to)) {
                boolean otherMark = numbers.read(bytes, from, to, (byte) (mark == '.' ? ',' : '.'));
                String why = otherMark ? " where the decimal mark is '" + (char) mark + "' (see --decimal-mark)" : "";
                refuse(bytes, from, to, "is not a number" + why, event);
            }
        } else if (field instanceof Expr.OfDecimal decimal) {
            event.set(decimal, numbers.mantissa, numbers.scale);
        } else if (field instanceof Expr.OfDouble real) {
            double value = numbers.toDouble();
            if (Double.isFinite(value)) {
                event.set(real, value);
            } else {
                refuse(bytes, from, to, "is too large for a double", event);
            }
        } else if (numbers.toInteger()) {
            event.set((Expr.OfInteger) field, numbers.mantissa);
        } else {
            refuse(bytes, from, to, "is not a 64-bit integer", event);
        }
    }

    /** Reads the column's first number with a point or a comma. */
    private boolean learnMark(byte[] bytes, int from, int to) {
        boolean point = numbers.read(bytes, from, to, (byte) '.');
        int pointScale = numbers.scale;
        boolean comma = numbers.read(bytes, from, to, (byte) ',');
        if (point && comma) {
            Ambiguity.Kind written = pointScale > numbers.scale ? Ambiguity.Kind.POINT : Ambiguity.Kind.COMMA;
            throw new Ambiguity(written, column, Text.quote(bytes, from, to), habits);
        }
        if (!point && !comma) {
            return false;
        }
        habits.learnDecimalMark((byte) (point ? '.' : ','));
        return numbers.read(bytes, from, to, habits.decimalMark);
    }

    private void writeTimestamp(byte[] bytes, int from, int to, Event event) {
        String fault = times.read(bytes, from, to);
        // A pattern is meant for the event's time, and other columns may be written otherwise.
        if (fault == null || times.detect(bytes, from, to) == null) {
            event.set((Expr.OfTimestamp) field, times.nanos);
        } else {
            refuse(bytes, from, to, fault, event);
        }
    }

    private void writeBoolean(byte[] bytes, int from, int to, Event event) {
        if (spells(bytes, from, to, "true", "yes", "1")) {
            event.set((Expr.OfBoolean) field, true);
        } else if (spells(bytes, from, to, "false", "no", "0")) {
            event.set((Expr.OfBoolean) field, false);
        } else {
            refuse(bytes, from, to, "is neither true nor false", event);
        }
    }

    private static boolean spells(byte[] bytes, int from, int to, String word, String answer, String digit) {
        return Text.equalsIgnoreCase(bytes, from, to, word)
                || Text.equalsIgnoreCase(bytes, from, to, answer)
                || Text.equalsIgnoreCase(bytes, from, to, digit)
                || (to - from == 1 && (bytes[from] | 0x20) == word.charAt(0));
    }

    private void refuse(byte[] bytes, int from, int to, String fault, Event event) {
        if (!Text.meansNull(bytes, from, to)) {
            event.bad(field, "column " + column + ": " + Text.quote(bytes, from, to) + " " + fault);
        }
    }
}
