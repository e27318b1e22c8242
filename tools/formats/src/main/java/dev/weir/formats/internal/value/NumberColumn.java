package dev.weir.formats.internal.value;

import dev.weir.Event;
import dev.weir.EventBatch;
import dev.weir.Expr;
import dev.weir.formats.internal.record.Extractor;
import dev.weir.formats.internal.text.Text;

/** Reads a decimal, an integer or a double, and learns the column's decimal mark. */
public final class NumberColumn extends FieldColumn {
    private final FieldKind kind;
    private final ColumnConventions conventions;
    private final byte fixedMark;
    private final NumberReader numbers = new NumberReader();
    private final long[] mantissas;
    private final int[] scales;
    private final double[] doubles;

    /** @param fixedMark the decimal mark, or 0 if the values have to show it */
    public NumberColumn(Expr field, FieldKind kind, Origin origin, ColumnConventions conventions, byte fixedMark) {
        super(field, origin);
        this.kind = kind;
        this.conventions = conventions;
        this.fixedMark = fixedMark;
        mantissas = new long[block.capacity];
        scales = new int[block.capacity];
        doubles = new double[kind == FieldKind.DOUBLE ? block.capacity : 0];
    }

    @Override
    public void convert(int from, int to) {
        for (int lane = from; lane < to; lane++) {
            isNull[lane] =
                    !((kind != FieldKind.JSON_NUMBER || types[lane] == Extractor.NUMBER) && begin(lane) && read(lane));
        }
    }

    private boolean read(int lane) {
        byte mark = types[lane] == Extractor.NUMBER ? (byte) '.' : fixedMark != 0 ? fixedMark : conventions.decimalMark;
        return (numbers.read(block.bytes(lane), starts[lane], ends[lane], mark) || readTrimmed(lane, mark))
                && keep(lane);
    }

    /** Reads a value that is no number as it stands. It may have spaces around it, or a mark that is not yet known. */
    private boolean readTrimmed(int lane, byte mark) {
        byte[] bytes = block.bytes(lane);
        int from = Text.skipSpaces(bytes, starts[lane], ends[lane]);
        int to = Text.trimEnd(bytes, from, ends[lane]);
        return numbers.read(bytes, from, to, mark)
                || (mark == 0 && learnMark(bytes, from, to))
                || (kind != FieldKind.JSON_NUMBER && refuseText(bytes, from, to, mark));
    }

    /** Keeps the number that was just read, if the field can hold it. */
    private boolean keep(int lane) {
        if (kind == FieldKind.DOUBLE) {
            doubles[lane] = numbers.toDouble();
            return Double.isFinite(doubles[lane]) || refuse("is too large for a double");
        }
        if (kind == FieldKind.INTEGER && !numbers.toInteger()) {
            return refuse("is not a 64-bit integer");
        }
        // An id that is too long for a number keeps its text, which tells it from its neighbours.
        if (kind == FieldKind.JSON_NUMBER && numbers.scale < 0 && numbers.hasDroppedDigits()) {
            return false;
        }
        mantissas[lane] = numbers.mantissa;
        scales[lane] = numbers.scale;
        return true;
    }

    private boolean refuseText(byte[] bytes, int from, int to, byte mark) {
        if (Text.meansNull(bytes, from, to)) {
            return false;
        }
        boolean otherMark = numbers.read(bytes, from, to, (byte) (mark == '.' ? ',' : '.'));
        String why = otherMark ? " where the decimal mark is '" + (char) mark + "' (see --decimal-mark)" : "";
        return refuse("is not a number" + why);
    }

    /** Reads the column's first number with a point or a comma. */
    private boolean learnMark(byte[] bytes, int from, int to) {
        boolean point = numbers.read(bytes, from, to, (byte) '.');
        int pointScale = numbers.scale;
        boolean comma = numbers.read(bytes, from, to, (byte) ',');
        if (point && comma) {
            Ambiguity.Kind written = pointScale > numbers.scale ? Ambiguity.Kind.POINT : Ambiguity.Kind.COMMA;
            throw new Ambiguity(written, Text.decode(bytes, from, to));
        }
        if (!point && !comma) {
            return false;
        }
        conventions.learnDecimalMark((byte) (point ? '.' : ','));
        return numbers.read(bytes, from, to, conventions.decimalMark);
    }

    @Override
    void setValues(EventBatch.Columns events) {
        switch (kind) {
            case DOUBLE -> events.set((Expr.OfDouble) field, doubles);
            case INTEGER -> events.set((Expr.OfInteger) field, mantissas);
            default -> events.set((Expr.OfDecimal) field, mantissas, scales);
        }
    }

    @Override
    void setValue(int lane, Event event) {
        switch (kind) {
            case DOUBLE -> event.set((Expr.OfDouble) field, doubles[lane]);
            case INTEGER -> event.set((Expr.OfInteger) field, mantissas[lane]);
            default -> event.set((Expr.OfDecimal) field, mantissas[lane], scales[lane]);
        }
    }
}
