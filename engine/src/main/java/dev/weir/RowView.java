package dev.weir;

import dev.weir.internal.value.Vector;
import java.util.ArrayList;
import java.util.List;

/** A lane of a query's output vectors. */
final class RowView extends Lanes implements Row {
    long number;
    Change change = Change.CLOSED;
    long windowStart;
    long windowEnd;

    private final int selected;

    RowView(Query query) {
        this(columnsAndKeys(query), query.columns().size(), new Vector[0]);
    }

    private RowView(List<Expr> columns, int selected, Vector[] vectors) {
        super(columns, vectors);
        this.selected = selected;
    }

    private static List<Expr> columnsAndKeys(Query query) {
        List<Expr> all = new ArrayList<>(query.columns());
        all.addAll(query.keys());
        return all;
    }

    @Override
    public long number() {
        return number;
    }

    @Override
    public Change change() {
        return change;
    }

    @Override
    public long windowStart() {
        return windowStart;
    }

    @Override
    public long windowEnd() {
        return windowEnd;
    }

    @Override
    public Row copy() {
        Vector[] own = new Vector[columns.size()];
        for (int i = 0; i < own.length; i++) {
            own[i] = new Vector(vectors[i].type, 1);
            own[i].copy(0, vectors[i], lane);
        }
        RowView copy = new RowView(columns, selected, own);
        copy.number = number;
        copy.change = change;
        copy.windowStart = windowStart;
        copy.windowEnd = windowEnd;
        return copy;
    }

    @Override
    public String toString() {
        return describe(0, selected);
    }
}
