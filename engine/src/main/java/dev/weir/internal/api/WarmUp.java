package dev.weir.internal.api;

import dev.weir.Row;
import dev.weir.Sink;
import dev.weir.Weir;
import dev.weir.WeirException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.agrona.IoUtil;

/** Has the JIT compile an engine's paths, by running the user's feed on engines like it that are then thrown away. */
final class WarmUp {
    /**
     * One for each round. The JIT would inline a sink that is always of one class, and drop that code when the real one came. A new
     * engine also takes branches that a running one does not, and the later rounds show it those.
     */
    private static final List<Sink<Row>> SINKS = List.of(row -> {}, row -> {}, row -> {});

    private WarmUp() {}

    /** {@code rehearsal} starts an engine whose rows go to the sink, and whose journal, if it has one, is in the directory. */
    static void run(BiFunction<Sink<Row>, Path, Weir> rehearsal, Consumer<Weir> feed) {
        for (Sink<Row> sink : SINKS) {
            Path scratch = newDirectory();
            try (Weir weir = rehearsal.apply(sink, scratch)) {
                feed.accept(weir);
            } finally {
                IoUtil.delete(scratch.toFile(), false);
            }
        }
    }

    private static Path newDirectory() {
        try {
            return Files.createTempDirectory("weir-warm-up");
        } catch (IOException e) {
            throw new WeirException("cannot make a directory for the warm-up in java.io.tmpdir: " + e.getMessage(), e);
        }
    }
}
