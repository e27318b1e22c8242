package dev.weir.internal.expr;

/** One instruction of a {@link Program}: it computes a vector, or a selection, for the first lanes of a batch. */
interface Instruction {
    void run(int lanes);
}
