package dev.weir.internal.plan;

/** A function that exists only with OVER. Its name is stored in state directories, and its parameter is a literal. */
public enum AnalyticKind {
    ROW_NUMBER,
    RANK,
    DENSE_RANK,
    /** The parameter is how many rows back. A second argument is the default. */
    LAG,
    /** The last earlier value that is not null. */
    VALUE_BEFORE,
    INCREASE,
    /** The parameter is the weight of a new value. */
    EMA,
    /** The parameter is the half-life, in nanoseconds. */
    DECAYED_MEAN;

    public boolean ranks() {
        return this == ROW_NUMBER || this == RANK || this == DENSE_RANK;
    }
}
