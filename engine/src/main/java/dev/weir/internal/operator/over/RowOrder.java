package dev.weir.internal.operator.over;

import dev.weir.internal.operator.held.RowStore;
import dev.weir.internal.plan.QueryPlan;
import dev.weir.internal.state.LongPool;
import dev.weir.internal.state.MemoryBudget;
import dev.weir.internal.state.Rings;
import java.util.List;

/** The order of an OVER among kept rows, and a stable sort by it that allocates nothing. */
final class RowOrder {
    private final RowStore rows;
    private final QueryPlan.Sort[] terms;
    private final RowStore.Column[] columns;
    private final MemoryBudget budget;
    private int[] sorted = new int[0];
    private int[] spare = new int[0];

    RowOrder(RowStore rows, List<QueryPlan.Sort> terms, List<RowStore.Column> columns, MemoryBudget budget) {
        this.rows = rows;
        this.terms = terms.toArray(QueryPlan.Sort[]::new);
        this.columns = columns.toArray(RowStore.Column[]::new);
        this.budget = budget;
    }

    int compare(int row, int other) {
        int order = 0;
        for (int term = 0; order == 0 && term < terms.length; term++) {
            order = rows.compare(columns[term], terms[term], row, other);
        }
        return order;
    }

    /** Returns a key's rows in order, in an array that the next call overwrites. */
    int[] sort(Rings rings, LongPool pool, int key) {
        int count = rings.count(key);
        sorted = budget.ensure(sorted, count);
        spare = budget.ensure(spare, count);
        for (int place = 0; place < count; place++) {
            sorted[place] = (int) pool.words()[rings.at(key, place)];
        }
        sort(0, count);
        return sorted;
    }

    private void sort(int from, int to) {
        if (to - from < 2) {
            return;
        }
        int middle = (from + to) >>> 1;
        sort(from, middle);
        sort(middle, to);
        if (compare(sorted[middle - 1], sorted[middle]) <= 0) {
            return;
        }
        System.arraycopy(sorted, from, spare, from, middle - from);
        for (int earlier = from, later = middle, place = from; earlier < middle; place++) {
            boolean takesLater = later < to && compare(sorted[later], spare[earlier]) < 0;
            sorted[place] = takesLater ? sorted[later++] : spare[earlier++];
        }
    }
}
