package dev.weir;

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
sealed class Lanes implements Values permits RowView, RejectView {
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

    Lanes(List<Expr> columns, Vector[] vectors) {
        this.columns = columns;
        this.vectors = vectors;
        nodes = columns.stream().map(column -> column.node).toArray(Node[]::new);
        // One more, so that a view without columns has an entry to miss.
        readAfter = new int[nodes.length + 1];
        decimals = new Decimal[nodes.length];
        texts = new StringBuilder[nodes.length];
    }

    @Override
    public boolean isNull(Expr column) {
        return !vectors[indexOf(column)].isPresent(lane);
    }

    @Override
    public long get(Expr.OfInteger column) {
        return bits(column);
    }

    @Override
    public @Nullable Decimal get(Expr.OfDecimal column) {
        int index = indexOf(column);
        if (!vectors[index].isPresent(lane)) {
            return null;
        }
        Decimal view = decimals[index];
        if (view == null) {
            view = new Decimal();
            decimals[index] = view;
        }
        return view.of(vectors[index], lane);
    }

    @Override
    public double get(Expr.OfDouble column) {
        Vector vector = vectors[indexOf(column)];
        return vector.isPresent(lane) ? vector.getDouble(lane) : Double.NaN;
    }

    @Override
    public void appendTo(Expr.OfDouble column, StringBuilder text) {
        Doubles.append(get(column), digits, text);
    }

    @Override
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

    @Override
    public boolean get(Expr.OfBoolean column) {
        return bits(column) != 0;
    }

    @Override
    public long get(Expr.OfTimestamp column) {
        return bits(column);
    }

    @Override
    public int utf8Length(Expr.OfText column) {
        return (int) bits(column);
    }

    @Override
    public int utf8(Expr.OfText column, byte[] into, int offset) {
        Vector vector = vectors[indexOf(column)];
        if (!vector.isPresent(lane)) {
            return 0;
        }
        System.arraycopy(vector.bytes, vector.textOffset(lane), into, offset, vector.textLength(lane));
        return vector.textLength(lane);
    }

    @Override
    public @Nullable Object value(Expr column) {
        Vector vector = vectors[indexOf(column)];
        if (!vector.isPresent(lane)) {
            return null;
        }
        return switch (vector.type) {
            case INTEGER -> Long.valueOf(vector.values[lane]);
            case DECIMAL -> new Decimal().of(vector, lane).toBigDecimal();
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
        if (index == nodes.length || nodes[index] != column.node) {
            index = search(column);
            readAfter[lastRead] = index;
        }
        lastRead = index;
        return index;
    }

    @SuppressWarnings("ReferenceEquality")
    private int search(Expr column) {
        for (int index = 0; index < nodes.length; index++) {
            if (nodes[index] == column.node) {
                return index;
            }
        }
        int index = columns.indexOf(column);
        if (index < 0) {
            throw new IllegalArgumentException(column + " is not among " + columns);
        }
        nodes[index] = column.node;
        return index;
    }
}
