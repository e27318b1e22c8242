package dev.weir.internal.expr;

/** Fills one vector from others. */
interface Instruction {
    void run(int lanes);
}
