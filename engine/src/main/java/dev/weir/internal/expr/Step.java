package dev.weir.internal.expr;

/** Fills one vector from others. */
interface Step {
    void run(int lanes);
}
