package dev.weir.cli.internal.run;

import dev.weir.Row;
import dev.weir.Sink;

/** An output that is loaded only when a command names it. */
public interface OutputConnector {
    /**
     * Refuses what it cannot do with an {@link IllegalArgumentException}.
     *
     * @param resumable whether the run has a state directory, and so may continue what the output holds
     */
    Sink<Row> open(PlannedQuery plan, OutputOptions options, boolean resumable);
}
