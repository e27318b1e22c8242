package dev.weir.internal.plan;

/** An aggregate function. Its name is stored in state directories. Each skips events with a null argument. */
public enum AggregateKind {
    /** Of events, if it has no argument. */
    COUNT,
    SUM,
    MIN,
    MAX,
    AVG,
    VARIANCE,
    STDDEV,
    VAR_POP,
    STDDEV_POP,
    /** The arguments are the value and the event's time, as for {@link #LAST}. */
    FIRST,
    LAST,
    /** The value, then sort terms, which may be null: see {@link SortedAggregates}. So too for {@link #LAST_BY}. */
    FIRST_BY,
    LAST_BY,
    /** The arguments are the value and its weight. */
    WAVG,
    COUNT_DISTINCT,
    /** The parameter is the precision, as for {@link #DISTINCT_SKETCH}. */
    APPROX_COUNT_DISTINCT,
    DISTINCT_SKETCH,
    /** The parameter is the quantile. */
    APPROX_PERCENTILE,
    PERCENTILE_SKETCH,
    /** The argument is an {@link Op#AS_DISTINCT_SKETCH}. */
    MERGE_DISTINCT,
    /** The argument is an {@link Op#AS_PERCENTILE_SKETCH}, and the parameter the quantile. */
    MERGE_PERCENTILE,
    /** The user's own. */
    CUSTOM
}
