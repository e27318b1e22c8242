package dev.weir.internal.expr;

import java.util.function.IntConsumer;

/** Computes a function for the lanes {@code [from, to)}, in all of which every argument is present. */
interface Kernel {
    void compute(int from, int to);

    /** For a function that is slow enough to hide a virtual call in each lane. The others write out their loops. */
    static Kernel perLane(IntConsumer body) {
        return (from, to) -> {
            for (int lane = from; lane < to; lane++) {
                body.accept(lane);
            }
        };
    }
}
