package dev.weir.internal.api;

import static dev.weir.internal.access.ApiAccess.API;

import dev.weir.Decimal;
import dev.weir.Expr;
import dev.weir.internal.plan.TwinFields;
import dev.weir.internal.value.Decimal128;
import dev.weir.internal.value.Doubles;
import dev.weir.internal.value.Times;
import dev.weir.internal.value.Utf8;
import dev.weir.internal.value.Vector;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the values of one row: those at one index, its <i>lane</i>, of some column vectors. */
public abstract class Lanes {
    final List<Expr> columns;
    int lane;

    TwinFields twinFields = TwinFields.NONE;

    /** The expressions that callers have used, by their serial numbers, and the index of each one's column. */
    private final @Nullable Expr[] asked;

    private final int[] answers;
    /** The vector at each of those indexes, which spares every read a step. */
    private final Vector[] answerVectors;

    private Vector[] vectors;
    private final @Nullable Decimal[] decimals;
    private final @Nullable StringBuilder[] texts;
    private final Decimal128 digits = new Decimal128();

    protected Lanes(List<Expr> columns, Vector[] vectors) {
        this.columns = columns;
        this.vectors = vectors;
        asked = new Expr[4 * Integer.highestOneBit(2 * columns.size() + 1)];
        answers = new int[asked.length];
        answerVectors = new Vector[asked.length];
        decimals = new Decimal[columns.size()];
        texts = new StringBuilder[columns.size()];
    }

    final Vector[] vectors() {
        return vectors;
    }

    /** Shows other vectors from now on. */
    final void show(Vector[] others) {
        vectors = others;
        for (int slot = 0; slot < asked.length; slot++) {
            if (asked[slot] != null) {
                answerVectors[slot] = others[answers[slot]];
            }
        }
    }

    public boolean isNull(Expr column) {
        return !vectorOf(column).isPresent(lane);
    }

    public long get(Expr.OfInteger column) {
        return bits(column);
    }

    public @Nullable Decimal get(Expr.OfDecimal column) {
        int index = indexOf(column);
        if (!vectors[index].isPresent(lane)) {
            return null;
        }
        Decimal view = decimals[index];
        if (view == null) {
            view = API.newDecimal();
            decimals[index] = view;
        }
        return API.show(view, vectors[index], lane);
    }

    public double get(Expr.OfDouble column) {
        Vector vector = vectorOf(column);
        return vector.isPresent(lane) ? vector.getDouble(lane) : Double.NaN;
    }

    public void appendTo(Expr.OfDouble column, StringBuilder text) {
        Doubles.append(get(column), digits, text);
    }

    public @Nullable CharSequence get(Expr.OfText column) {
        int index = indexOf(column);
        Vector vector = vectors[index];
        if (!vector.isPresent(lane)) {
            return null;
        }
        StringBuilder view = texts[index];
        if (view == null) {
            view = new StringBuilder();
            texts[index] = view;
        }
        view.setLength(0);
        Utf8.decode(vector.bytes, vector.textOffset(lane), vector.textLength(lane), view);
        return view;
    }

    public boolean get(Expr.OfBoolean column) {
        return bits(column) != 0;
    }

    public long get(Expr.OfTimestamp column) {
        return bits(column);
    }

    public int utf8Length(Expr.OfText column) {
        return (int) bits(column);
    }

    public int utf8(Expr.OfText column, byte[] into, int offset) {
        Vector vector = vectorOf(column);
        if (!vector.isPresent(lane)) {
            return 0;
        }
        System.arraycopy(vector.bytes, vector.textOffset(lane), into, offset, vector.textLength(lane));
        return vector.textLength(lane);
    }

    public @Nullable Object value(Expr column) {
        Vector vector = vectorOf(column);
        if (!vector.isPresent(lane)) {
            return null;
        }
        return switch (vector.type) {
            case INTEGER -> Long.valueOf(vector.values[lane]);
            case DECIMAL -> API.show(API.newDecimal(), vector, lane).toBigDecimal();
            case DOUBLE -> Double.valueOf(vector.getDouble(lane));
            case TEXT ->
                new String(vector.bytes, vector.textOffset(lane), vector.textLength(lane), StandardCharsets.UTF_8);
            case BOOLEAN -> Boolean.valueOf(vector.values[lane] != 0);
            case TIMESTAMP -> Times.instant(vector.values[lane]);
        };
    }

    /** The first {@code count} columns, as {@code name=value}. */
    String describe(int from, int count) {
        StringBuilder text = new StringBuilder();
        for (Expr column : columns.subList(from, from + count)) {
            text.append(text.isEmpty() ? "" : ", ").append(column.name()).append('=');
            text.append(column instanceof Expr.OfDecimal decimal ? get(decimal) : value(column));
        }
        return text.toString();
    }

    private long bits(Expr column) {
        Vector vector = vectorOf(column);
        return vector.dense || vector.isPresent(lane) ? vector.values[lane] : 0;
    }

    @SuppressWarnings("ReferenceEquality")
    private Vector vectorOf(Expr column) {
        int slot = API.serial(column) & (asked.length - 1);
        return asked[slot] == column ? answerVectors[slot] : vectors[search(column, slot)];
    }

    @SuppressWarnings("ReferenceEquality")
    private int indexOf(Expr column) {
        int slot = API.serial(column) & (asked.length - 1);
        return asked[slot] == column ? answers[slot] : search(column, slot);
    }

    /** Each slot has a second one beside it, so that two expressions with one slot do not keep evicting each other. */
    @SuppressWarnings("ReferenceEquality")
    private int search(Expr column, int slot) {
        if (asked[slot ^ 1] == column) {
            return answers[slot ^ 1];
        }
        int index = 0;
        while (index < columns.size() && API.node(columns.get(index)) != API.node(column)) {
            index++;
        }
        index = index < columns.size() ? index : indexOfSame(columns, column);
        if (index < 0) {
            throw new IllegalArgumentException(column + " is not among " + columns);
        }
        int free = asked[slot] != null && asked[slot ^ 1] == null ? slot ^ 1 : slot;
        asked[free] = column;
        answers[free] = index;
        answerVectors[free] = vectors[index];
        return index;
    }

    /** The place of an expression that was built anew, or -1. */
    final int indexOfSame(List<Expr> among, Expr wanted) {
        for (int index = 0; index < among.size(); index++) {
            if (twinFields.areSame(API.node(among.get(index)), API.node(wanted))) {
                return index;
            }
        }
        if (among.contains(wanted)) {
            throw new IllegalArgumentException(
                    "the query has the " + wanted + " of another side of its join, and not this one");
        }
        return -1;
    }
}
