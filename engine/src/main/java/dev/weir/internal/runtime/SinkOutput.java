package dev.weir.internal.runtime;

import dev.weir.internal.operator.Output;

/** The output of a query that leads to its sinks. */
public interface SinkOutput extends Output {
    /** The items that follow are of records that were committed after the query started. */
    void onLive();

    /** Another graph gives the items from now on, and nothing of the last one must be kept. */
    void onNewGraph();
}
