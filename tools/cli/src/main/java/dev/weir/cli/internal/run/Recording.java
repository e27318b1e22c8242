package dev.weir.cli.internal.run;

import dev.weir.Metrics;
import dev.weir.StateDirectory;
import dev.weir.Weir;
import dev.weir.formats.read.RecordParser;
import dev.weir.sql.Sql;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A journal to run new queries over.
 *
 * @param stored null if a gateway wrote it through the Java API: it then has typed fields in place of raw records
 */
public record Recording(Path directory, @Nullable StoredRun stored) {
    public static Recording open(Path directory) {
        return new Recording(directory, StoredRun.find(directory).orElse(null));
    }

    public Settings settings() {
        return stored == null ? new Settings() : stored.settings();
    }

    /** The column that was the event's time, if any was. */
    public @Nullable String timeColumn() {
        return stored == null ? "event_time" : stored.plan().sql().timeColumn();
    }

    public Plan plan(Sql sql, QueryOptions options) {
        return stored == null
                ? Plan.of(sql, options, StateDirectory.schema(directory))
                : Plan.of(sql, options, stored.header());
    }

    /** Reads the raw records again only if the plan reads them in another way than the run did. */
    public Metrics replay(Plan plan, Weir.Builder engine) {
        if (stored == null || plan.readsLike(stored.plan())) {
            return engine.replay(directory);
        }
        return engine.replay(
                directory,
                RecordParser.reparser(plan.options().reading.builder(List.of()).build(), plan.binding()));
    }
}
