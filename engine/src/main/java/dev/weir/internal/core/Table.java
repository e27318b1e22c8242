package dev.weir.internal.core;

import dev.weir.internal.plan.QueryPlan;
import dev.weir.internal.state.MemoryBudget;
import dev.weir.internal.value.Decimal128;
import dev.weir.internal.value.Type;
import dev.weir.internal.value.Vector;
import dev.weir.internal.window.Change;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Collects the rows of one table of complete mode, and gives them by ORDER BY, then window end, then arrival of the key. */
final class Table {
    private static final int PAGE = 128;

    private final List<QueryPlan.Sort> order;
    private final long limit;
    private final int firstSortColumn;
    /** The outputs, then the sort terms. */
    private final Vector[] computed;

    private final Outlet outlet;
    private final MemoryBudget budget;
    private final List<Vector[]> pages = new ArrayList<>();
    private long[] starts = new long[0];
    private long[] ends = new long[0];
    private int[] sorted = new int[0];
    private int[] spare = new int[0];
    private int size;

    Table(QueryPlan plan, List<Vector> computed, Outlet outlet, MemoryBudget budget) {
        order = plan.order();
        limit = plan.limit() == QueryPlan.OFF ? Long.MAX_VALUE : plan.limit();
        firstSortColumn = plan.outputs().size();
        this.computed = computed.subList(0, firstSortColumn + order.size()).toArray(new Vector[0]);
        this.outlet = outlet;
        this.budget = budget;
    }

    void add(long start, long end, int lane) {
        if (size / PAGE == pages.size()) {
            budget.charge(3L * Long.BYTES * PAGE * computed.length);
            pages.add(Arrays.stream(computed)
                    .map(column -> new Vector(column.type, PAGE))
                    .toArray(Vector[]::new));
        }
        Vector[] page = pages.get(size / PAGE);
        for (int column = 0; column < page.length; column++) {
            if (size % PAGE == 0) {
                page[column].reset();
            }
            copy(computed[column], lane, page[column]);
        }
        starts = budget.ensure(starts, size + 1L);
        ends = budget.ensure(ends, size + 1L);
        starts[size] = start;
        ends[size++] = end;
    }

    private void copy(Vector from, int lane, Vector to) {
        if (from.type == Type.TEXT && from.isPresent(lane)) {
            to.bytes = budget.ensure(to.bytes, (long) to.used + from.textLength(lane));
        }
        to.copy(size % PAGE, from, lane);
    }

    /** Gives the table, and starts a new one. */
    void give(Change change) {
        sort();
        outlet.beginTable();
        for (int i = 0; i < Math.min(size, limit); i++) {
            int row = sorted[i];
            outlet.row(change, starts[row], ends[row], pages.get(row / PAGE), row % PAGE);
        }
        size = 0;
    }

    /** A stable merge sort: the JDK has none for ints under a comparator, and none that allocates nothing. */
    private void sort() {
        sorted = budget.ensure(sorted, size);
        spare = budget.ensure(spare, size);
        for (int row = 0; row < size; row++) {
            sorted[row] = row;
        }
        for (int run = 1; run < size; run *= 2) {
            for (int from = 0; from < size; from += 2 * run) {
                merge(from, Math.min(size, from + run), Math.min(size, from + 2 * run));
            }
            int[] merged = spare;
            spare = sorted;
            sorted = merged;
        }
    }

    private void merge(int from, int middle, int to) {
        int left = from;
        int right = middle;
        for (int at = from; at < to; at++) {
            boolean takeLeft = right == to || (left < middle && compare(sorted[left], sorted[right]) <= 0);
            spare[at] = takeLeft ? sorted[left++] : sorted[right++];
        }
    }

    private int compare(int row, int other) {
        for (int term = 0; term < order.size(); term++) {
            int column = firstSortColumn + term;
            int comparison = compare(
                    order.get(term),
                    pages.get(row / PAGE)[column],
                    row % PAGE,
                    pages.get(other / PAGE)[column],
                    other % PAGE);
            if (comparison != 0) {
                return comparison;
            }
        }
        return Long.compare(ends[row], ends[other]);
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
