package dev.weir.internal.expr;

import java.util.function.Consumer;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Some of the lanes of each batch of a {@link Program}, in order. A selection is worked out only if a user's function
 * runs under it, so other programs pay nothing for theirs.
 */
public final class Selection {
    int[] lanes = new int[0];
    int count;

    private final @Nullable Selection wider;
    private final IntPredicate keeps;
    private boolean narrowed;

    /** Selects every lane. */
    Selection() {
        this(null, lane -> true);
    }

    private Selection(@Nullable Selection wider, IntPredicate keeps) {
        this.wider = wider;
        this.keeps = keeps;
    }

    /** The lanes of this selection that pass a test, which may read inputs and any vector that was added before. */
    public Selection where(IntPredicate test) {
        return new Selection(this, test);
    }

    /** Restricts the root selection, which otherwise has every lane, to the lanes that a batch selects. */
    void narrowTo(int[] selected, int selectedCount) {
        lanes = selected;
        count = selectedCount;
        narrowed = true;
    }

    boolean isWithin(Selection other) {
        return equals(other) || (wider != null && wider.isWithin(other));
    }

    /** Adds the instructions that work this selection out, unless the program has them already. */
    void schedule(Consumer<Instruction> program, int capacity) {
        if (lanes.length > 0) {
            return;
        }
        lanes = new int[capacity];
        if (wider != null) {
            wider.schedule(program, capacity);
        }
        program.accept(this::select);
    }

    private void select(int batchSize) {
        if (narrowed) {
            return;
        }
        int candidates = wider == null ? batchSize : wider.count;
        int kept = 0;
        for (int i = 0; i < candidates; i++) {
            int lane = wider == null ? i : wider.lanes[i];
            lanes[kept] = lane;
            kept += keeps.test(lane) ? 1 : 0;
        }
        count = kept;
    }
}
