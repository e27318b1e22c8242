package dev.weir.flink.internal.job;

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

/** All that a task needs to plan the query just as the client did. */
record JobSpec(
        String sql, Map<String, String> settings, Header.Kind kind, List<String> columns, Format format, long maxMemory)
        implements Serializable {
    static final long NO_LIMIT = -1;

    /** The clock and idleness move Flink's watermark, so the plan's engine is without them. */
    Plan plan() {
        return Plan.of(Sql.parse(sql), options(), new Header(kind, columns));
    }

    InputOptions.Builder reading() {
        QueryOptions options = options();
        return options.reading().builder(options.mentioned(Sql.parse(sql))).resumable(false);
    }

    private QueryOptions options() {
        return new Settings(settings).without(List.of("--idle", "--watermark")).parse();
    }
}
