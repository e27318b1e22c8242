package dev.weir.internal.api;

import static dev.weir.internal.access.ApiAccess.API;
import static dev.weir.internal.api.SealedTypes.SEALED;

import dev.weir.Expr;
import dev.weir.Query;
import dev.weir.Row;
import dev.weir.internal.value.Vector;
import java.util.ArrayList;
import java.util.List;

/** A lane of a query's output vectors. */
public abstract class RowView extends Lanes {
    long number;
    Row.Change change = Row.Change.CLOSED;
    long windowStart;
    long windowEnd;
    boolean recovered;

    private final int selected;

    static RowView of(Query query) {
        RowView view = SEALED.newRow(columnsAndKeys(query), query.columns().size(), new Vector[0]);
        view.twinFields = API.twinFields(query);
        return view;
    }

    protected RowView(List<Expr> columns, int selected, Vector[] vectors) {
        super(columns, vectors);
        this.selected = selected;
    }

    private static List<Expr> columnsAndKeys(Query query) {
        List<Expr> all = new ArrayList<>(query.columns());
        all.addAll(query.keys());
        return all;
    }

    public long number() {
        return number;
    }

    public Row.Change change() {
        return change;
    }

    public boolean isRecovered() {
        return recovered;
    }

    public long windowStart() {
        return windowStart;
    }

    public long windowEnd() {
        return windowEnd;
    }

    public Row copy() {
        Vector[] own = new Vector[columns.size()];
        for (int i = 0; i < own.length; i++) {
            own[i] = new Vector(vectors()[i].type, 1);
            own[i].copy(0, vectors()[i], lane);
        }
        RowView copy = SEALED.newRow(columns, selected, own);
        copy.twinFields = twinFields;
        copy.number = number;
        copy.change = change;
        copy.recovered = recovered;
        copy.windowStart = windowStart;
        copy.windowEnd = windowEnd;
        return (Row) copy;
    }

    @Override
    public String toString() {
        return describe(0, selected);
    }
}
