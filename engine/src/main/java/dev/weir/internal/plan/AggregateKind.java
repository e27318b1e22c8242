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
    /** The arguments are the value and its weight. */
    WAVG,
    COUNT_DISTINCT,
    /** The parameter is the precision, as for {@link #DISTINCT_SKETCH}. */
    APPROX_COUNT_DISTINCT,
    DISTINCT_SKETCH,
    /** The parameter is the quantile. */
    APPROX_PERCENTILE,
    PERCENTILE_SKETCH,
    /** The user's own. */
    CUSTOM
}
