package dev.weir.cli.internal.run;

import dev.weir.EventStream;
import dev.weir.Metrics;
import dev.weir.StateDirectory;
import dev.weir.Weir;
import dev.weir.sql.Sql;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A journal to run new queries over.
 *
 * @param stored null if a gateway wrote it through the Java API: it then has typed fields in place of raw records
 */
public record Recording(Path directory, @Nullable StoredRun stored, List<EventStream> streams) {
    public static Recording open(Path directory) {
        return new Recording(directory, StoredRun.find(directory).orElse(null), StateDirectory.streams(directory));
    }

    public Settings settings() {
        return stored == null ? new Settings() : stored.settings();
    }

    /** The names of the journal's streams and lookup tables. */
    public Set<String> streamNames() {
        return streams.stream().map(EventStream::name).collect(Collectors.toSet());
    }

    /** The column that was the time of a stream's events, if any was. */
    public @Nullable String timeColumn(String stream) {
        return stored == null ? "event_time" : stored.plan().input(stream).timeColumn();
    }

    /** The journal as if it held only this stream. */
    public Recording only(EventStream stream) {
        return new Recording(directory, stored, List.of(stream));
    }

    public Plan plan(Sql sql, QueryOptions options) {
        if (stored == null) {
            return Plan.ofTyped(sql, options, streams);
        }
        return Plan.of(
                sql,
                options,
                stored.headers().stream()
                        .filter(header -> streamNames().contains(header.stream()))
                        .map(Header::reused)
                        .toList());
    }

    /** Reads the raw records again only if the plan reads them in another way than the run did. */
    public Metrics replay(Plan plan, Weir.Builder engine) {
        if (stored == null) {
            return engine.replay(directory);
        }
        return plan.readsLike(stored.plan())
                ? plan.withReparsers(engine).replay(directory)
                : engine.replay(directory, plan.reparsers());
    }
}
