package dev.weir.internal.api;

import static dev.weir.internal.access.ApiAccess.API;

import dev.weir.Decimal;
import dev.weir.Expr;
import dev.weir.internal.plan.Node;
import dev.weir.internal.value.Decimal128;
import dev.weir.internal.value.Doubles;
import dev.weir.internal.value.Times;
import dev.weir.internal.value.Utf8;
import dev.weir.internal.value.Vector;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A view of one lane across some vectors. */
public abstract class Lanes {
    final List<Expr> columns;
    Vector[] vectors;
    int lane;

    /** Each column's node, or an equal one that a caller has used. */
    private final Node[] nodes;

    private final @Nullable Decimal[] decimals;
    private final @Nullable StringBuilder[] texts;
    private final Decimal128 digits = new Decimal128();
    private final int[] readAfter;
    private int lastRead;

    protected Lanes(List<Expr> columns, Vector[] vectors) {
        this.columns = columns;
        this.vectors = vectors;
        nodes = columns.stream().map(column -> API.node(column)).toArray(Node[]::new);
        // One more, so that a view without columns has an entry to miss.
        readAfter = new int[nodes.length + 1];
        decimals = new Decimal[nodes.length];
        texts = new StringBuilder[nodes.length];
    }

    public boolean isNull(Expr column) {
        return !vectors[indexOf(column)].isPresent(lane);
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
        Vector vector = vectors[indexOf(column)];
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
        Vector vector = vectors[indexOf(column)];
        if (!vector.isPresent(lane)) {
            return 0;
        }
        System.arraycopy(vector.bytes, vector.textOffset(lane), into, offset, vector.textLength(lane));
        return vector.textLength(lane);
    }

    public @Nullable Object value(Expr column) {
        Vector vector = vectors[indexOf(column)];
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
        Vector vector = vectors[indexOf(column)];
        return vector.isPresent(lane) ? vector.values[lane] : 0;
    }

    /** Callers tend to read the columns in the same order for every row, so each remembers which came after it. */
    @SuppressWarnings("ReferenceEquality")
    private int indexOf(Expr column) {
        int index = readAfter[lastRead];
        if (index == nodes.length || nodes[index] != API.node(column)) {
            index = search(column);
            readAfter[lastRead] = index;
        }
        lastRead = index;
        return index;
    }

    @SuppressWarnings("ReferenceEquality")
    private int search(Expr column) {
        for (int index = 0; index < nodes.length; index++) {
            if (nodes[index] == API.node(column)) {
                return index;
            }
        }
        int index = columns.indexOf(column);
        if (index < 0) {
            throw new IllegalArgumentException(column + " is not among " + columns);
        }
        nodes[index] = API.node(column);
        return index;
    }
}
