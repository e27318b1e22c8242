package dev.weir.flink.internal.job;

import dev.weir.cli.internal.run.Header;
import dev.weir.cli.internal.run.Plan;
import dev.weir.cli.internal.run.QueryOptions;
import dev.weir.cli.internal.run.Settings;
import dev.weir.formats.read.InputOptions;
import dev.weir.sql.Sql;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** All that a task needs to plan the script just as the client did. */
record JobSpec(String sql, Map<String, String> settings, List<StreamSpec> streams, long maxMemory)
        implements Serializable {
    static final long NO_LIMIT = -1;

    /** A stream, or a lookup table with its file. */
    record StreamSpec(
            String name,
            Header.Kind kind,
            List<String> columns,
            @Nullable String lookupFile) implements Serializable {}

    /** Plans the script without --idle and --watermark. On Flink those act on Flink's watermark, not the engine's. */
    Plan plan() {
        return Plan.of(
                Sql.parse(sql),
                options(),
                streams.stream()
                        .map(stream -> new Header(stream.name, stream.lookupFile != null, stream.kind, stream.columns))
                        .toList());
    }

    InputOptions.Builder reading(String stream) {
        QueryOptions options = options();
        return options.reading()
                .builder(stream, options.mentioned(Sql.parse(sql), stream))
                .resumable(false);
    }

    /** The stream's own value of an option, or else the common one. */
    Optional<String> setting(String option, String stream) {
        return Optional.ofNullable(settings.getOrDefault(option + "=" + stream, settings.get(option)));
    }

    String lookupFile(String table) {
        return streams.stream()
                .filter(stream -> stream.name.equals(table))
                .map(stream -> Objects.requireNonNull(stream.lookupFile))
                .findFirst()
                .orElseThrow();
    }

    private QueryOptions options() {
        return new Settings(settings)
                .without(List.of("--idle", "--watermark"))
                .parse(streams.stream().map(StreamSpec::name).collect(Collectors.toSet()));
    }
}
