package dev.weir.internal.operator.join;

import dev.weir.internal.expr.Program;
import dev.weir.internal.failure.UserCodeFailure;
import dev.weir.internal.operator.Batch;
import dev.weir.internal.operator.MadeRows;
import dev.weir.internal.operator.Operator;
import dev.weir.internal.operator.Outlet;
import dev.weir.internal.operator.Verdict;
import dev.weir.internal.operator.held.RowStore;
import dev.weir.internal.plan.Node;
import dev.weir.internal.state.IntList;
import dev.weir.internal.state.Slab;
import dev.weir.internal.value.Vector;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Turns pairs of kept rows into batches. Pairs are noted one by one, and their columns are gathered a column at a time by
 * {@link #flush}, so a row that a pair names is not freed before that.
 */
final class JoinedRows extends Operator {
    private static final int CAPACITY = 512;

    /** A column that a later step reads. */
    private record Shown(boolean ofLeft, RowStore.Column column, Vector values) {}

    final Batch batch;

    private final JoinInput left;
    private final JoinInput right;
    private final Outlet outlet;
    private final MadeRows origin;
    private final int[] leftRows = new int[CAPACITY];
    private final int[] rightRows = new int[CAPACITY];
    private final int[] passing = new int[CAPACITY];
    private final Map<Integer, Vector> columns = new HashMap<>();
    private final List<Shown> shown = new ArrayList<>();
    private final IntList spentLefts;
    private final IntList spentRights;

    private final Program program;
    private final @Nullable Vector residual;
    private final IntFunction<String> badValue;

    private int noted;

    JoinedRows(JoinInput left, JoinInput right, JoinParts parts) {
        this.left = left;
        this.right = right;
        outlet = parts.outlet();
        origin = new MadeRows(parts.name());
        batch = new Batch(new Vector[0], CAPACITY, origin);
        spentLefts = new IntList(parts.budget());
        spentRights = new IntList(parts.budget());
        program = new Program(this::column, CAPACITY, parts.plan().zone());
        Node condition = parts.plan().residual();
        Vector met = condition == null
                ? null
                : program.addCondition(condition, program.all().where(this::isPair));
        residual = met;
        badValue = lane -> met == null ? "" : outlet.badValues.explain(origin, met, lane, String.valueOf(condition));
    }

    Vector column(int index) {
        return columns.computeIfAbsent(index, unused -> {
            boolean ofLeft = index < left.width();
            JoinInput side = ofLeft ? left : right;
            RowStore.Column column = side.carry(ofLeft ? index : index - left.width());
            Vector values = new Vector(column.input().type, CAPACITY);
            shown.add(new Shown(ofLeft, column, values));
            origin.show(column.name(), values);
            return values;
        });
    }

    /**
     * Notes a pair, which is given if it meets the rest of the join's condition. If one of the two is {@link Slab#NONE}, the
     * other is given alone, unless a pair that was noted before has matched it.
     */
    void add(int leftRow, int rightRow) {
        leftRows[noted] = leftRow;
        rightRows[noted] = rightRow;
        if (++noted == CAPACITY) {
            flush();
        }
    }

    /** Frees a row once no pair names it. */
    void discard(JoinInput side, int row) {
        if (noted == 0) {
            side.rows.free(row);
        } else {
            (side.equals(left) ? spentLefts : spentRights).add(row);
        }
    }

    void flush() {
        if (noted == 0) {
            return;
        }
        for (int i = 0; i < shown.size(); i++) {
            Shown column = shown.get(i);
            (column.ofLeft ? left : right)
                    .rows.gather(column.column, column.ofLeft ? leftRows : rightRows, noted, column.values);
        }
        push(batch.fill(noted));
        noted = 0;
        free(spentLefts, left.rows);
        free(spentRights, right.rows);
    }

    @Override
    public void push(Batch pairs) {
        try {
            program.run(pairs.size);
        } catch (UserCodeFailure e) {
            throw e.on(origin.subject(e.lane));
        }
        int count = 0;
        for (int lane = 0; lane < pairs.size; lane++) {
            passing[count] = lane;
            count += passes(lane) ? 1 : 0;
        }
        next.push(pairs.select(pairs, passing, count));
    }

    private boolean isPair(int lane) {
        return leftRows[lane] != Slab.NONE && rightRows[lane] != Slab.NONE;
    }

    private boolean passes(int lane) {
        if (!isPair(lane)) {
            return !left.rows.isMarked(leftRows[lane]) && !right.rows.isMarked(rightRows[lane]);
        }
        if (residual != null && !residual.isTrue(lane)) {
            if (residual.states[lane] == Vector.BAD) {
                outlet.reject(origin, lane, Verdict.BAD_VALUE, badValue);
            }
            return false;
        }
        if (left.plan.outer()) {
            left.rows.mark(leftRows[lane]);
        }
        if (right.plan.outer()) {
            right.rows.mark(rightRows[lane]);
        }
        return true;
    }

    private static void free(IntList spent, RowStore store) {
        for (int i = 0; i < spent.size(); i++) {
            store.free(spent.get(i));
        }
        spent.clear();
    }
}
