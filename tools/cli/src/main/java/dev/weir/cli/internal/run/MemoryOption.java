package dev.weir.cli.internal.run;

import dev.weir.Weir;
import dev.weir.cli.internal.Parsers;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The limit on a query's state. */
public final class MemoryOption {
    @Option(
            names = "--max-memory",
            paramLabel = "SIZE",
            description = "Stop if the query's state needs more, as 2GB. Default: 40%% of the heap.")
    @Nullable
    String limit;

    public Weir.Builder configure(Weir.Builder engine) {
        return limit == null ? engine : engine.maxMemory(Parsers.size("--max-memory", limit));
    }
}
