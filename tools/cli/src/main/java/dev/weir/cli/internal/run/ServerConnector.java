package dev.weir.cli.internal.run;

import dev.weir.Row;
import dev.weir.Sink;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** An output that several runs can share, and that can be away. It is loaded only when a command names it. */
public interface ServerConnector {
    /**
     * Refuses what it cannot do with an {@link IllegalArgumentException}.
     *
     * @param writer the name under which the output remembers this run; null if the run has no state directory
     */
    Sink<Row> open(PlannedQuery plan, OutputOptions options, @Nullable String writer, Consumer<String> onWarning);
}
