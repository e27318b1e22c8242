package dev.weir.internal.operator.result;

import dev.weir.internal.plan.QueryPlan;
import dev.weir.internal.state.MemoryBudget;
import dev.weir.internal.value.Decimal128;
import dev.weir.internal.value.Type;
import dev.weir.internal.value.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The values of the rows of a {@link CompleteTable}, by row number. They lie in pages of vectors, from which sinks read. */
final class TableRows {
    private static final int PAGE = 128;

    private final List<QueryPlan.Sort> order;
    private final int firstSortColumn;
    /** The outputs, then the sort terms. */
    private final Vector[] computed;

    private final MemoryBudget budget;
    private final List<Vector[]> pages = new ArrayList<>();
    private byte[] spareText = new byte[0];

    TableRows(QueryPlan plan, List<Vector> computed, MemoryBudget budget) {
        order = plan.order();
        firstSortColumn = plan.outputs().size();
        this.computed = computed.toArray(new Vector[0]);
        this.budget = budget;
    }

    Vector[] page(int row) {
        return pages.get(row / PAGE);
    }

    static int lane(int row) {
        return row % PAGE;
    }

    /** Sets a row, which is an old one or the next new one, to a lane of the computed vectors. */
    void set(int row, int computedLane) {
        if (row / PAGE == pages.size()) {
            budget.charge(3L * Long.BYTES * PAGE * computed.length);
            pages.add(Arrays.stream(computed)
                    .map(column -> new Vector(column.type, PAGE))
                    .toArray(Vector[]::new));
        }
        Vector[] page = page(row);
        for (int column = 0; column < page.length; column++) {
            Vector from = computed[column];
            if (from.type == Type.TEXT && from.isPresent(computedLane)) {
                page[column].setNull(lane(row));
                makeRoom(page[column], from.textLength(computedLane));
            }
            page[column].copy(lane(row), from, computedLane);
        }
    }

    /** Drops the texts that have been replaced, and leaves enough slack that this is rare. */
    private void makeRoom(Vector texts, int length) {
        if (length <= texts.bytes.length - texts.used) {
            return;
        }
        spareText = budget.ensure(spareText, texts.used);
        System.arraycopy(texts.bytes, 0, spareText, 0, texts.used);
        texts.used = 0;
        for (int lane = 0; lane < PAGE; lane++) {
            if (texts.isPresent(lane)) {
                texts.setText(lane, spareText, texts.textOffset(lane), texts.textLength(lane));
            }
        }
        texts.bytes = budget.ensure(texts.bytes, (long) texts.used + texts.used / 4 + length);
    }

    /** Compares two rows by ORDER BY. */
    int compare(int row, int other) {
        for (int term = 0; term < order.size(); term++) {
            int column = firstSortColumn + term;
            int comparison = compare(order.get(term), page(row)[column], lane(row), page(other)[column], lane(other));
            if (comparison != 0) {
                return comparison;
            }
        }
        return 0;
    }

    private static int compare(QueryPlan.Sort sort, Vector a, int i, Vector b, int j) {
        if (!a.isPresent(i) || !b.isPresent(j)) {
            int nullsFirst = Boolean.compare(a.isPresent(i), b.isPresent(j));
            return sort.nullsFirst() ? nullsFirst : -nullsFirst;
        }
        int ascending = switch (a.type) {
            case INTEGER, BOOLEAN, TIMESTAMP -> Long.compare(a.values[i], b.values[j]);
            case DOUBLE -> Double.compare(a.getDouble(i) + 0.0, b.getDouble(j) + 0.0);
            case DECIMAL ->
                Decimal128.compare(a.highs[i], a.values[i], a.scales[i], b.highs[j], b.values[j], b.scales[j]);
            case TEXT ->
                Arrays.compareUnsigned(
                        a.bytes,
                        a.textOffset(i),
                        a.textOffset(i) + a.textLength(i),
                        b.bytes,
                        b.textOffset(j),
                        b.textOffset(j) + b.textLength(j));
        };
        return sort.descending() ? -ascending : ascending;
    }
}
