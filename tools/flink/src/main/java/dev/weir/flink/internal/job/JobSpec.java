package dev.weir.flink.internal.job;

import dev.weir.Schema;
import dev.weir.cli.internal.run.Header;
import dev.weir.cli.internal.run.Plan;
import dev.weir.cli.internal.run.QueryOptions;
import dev.weir.cli.internal.run.Settings;
import dev.weir.formats.read.InputOptions;
import dev.weir.formats.write.Format;
import dev.weir.sql.Sql;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** All that a task needs to plan the query just as the client did. */
record JobSpec(
        String sql, Map<String, String> settings, Header.Kind kind, List<String> columns, Format format, long maxMemory)
        implements Serializable {
    static final long NO_LIMIT = -1;

    /** A job's inputs are the one stream that has no name. */
    static final String STREAM = "";

    /** The clock and idleness move Flink's watermark, so the plan's engine is without them. */
    Plan plan() {
        return Plan.of(Sql.parse(sql), options(), List.of(new Header(STREAM, false, kind, columns)));
    }

    static Schema schema(Plan plan) {
        return plan.input(STREAM).stream().schema();
    }

    InputOptions.Builder reading() {
        QueryOptions options = options();
        return options.reading()
                .builder(STREAM, options.mentioned(Sql.parse(sql), STREAM))
                .resumable(false);
    }

    private QueryOptions options() {
        return new Settings(settings).without(List.of("--idle", "--watermark")).parse(Set.of(STREAM));
    }
}
