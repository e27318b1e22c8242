package dev.weir.cli.internal.run;

import dev.weir.Row;
import dev.weir.Sink;
import dev.weir.Weir;
import dev.weir.formats.write.Format;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Opens {@code http://...} as an output. It is loaded only when a command names one. */
public interface PostConnector {
    /** The file is where the batches wait, and is null if the run has no state directory. */
    Sink<Row> open(
            PlannedQuery plan,
            String url,
            Format format,
            @Nullable Path file,
            Weir.Durability durability,
            Consumer<String> onWarning);
}
