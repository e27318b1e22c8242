package dev.weir.sql;

import dev.weir.Query;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What a query needs besides its SQL. Each method changes and returns this object, which is for one thread. Columns are
 * named as in the SQL, unquoted. The {@code configure} steps run on the thread that plans the query.
 */
public final class SqlOptions {
    /** Whether every column stays text, which the query converts where it has to. */
    boolean onlyText;

    @Nullable
    String timeColumn;

    List<String> dedup = List.of();
    List<String> dedupWithinWatermark = List.of();
    ZoneId zone = ZoneOffset.UTC;
    Consumer<Query.Builder> configuration = builder -> {};
    final Map<String, Consumer<Query.Builder>> configurationByName = new HashMap<>();

    @Nullable
    Duration forgetAfter;

    /** No time column besides the window's, no dedup, UTC. */
    public SqlOptions() {}

    /** Names the column of the event's time, for a query in which no window does. It can be {@code processing_time}. */
    public SqlOptions timeColumn(String column) {
        timeColumn = column;
        return this;
    }

    /** See {@link Query.Builder#dedup}. An empty list is no dedup. */
    public SqlOptions dedup(List<String> columns) {
        dedup = List.copyOf(columns);
        return this;
    }

    /** See {@link Query.Builder#dedupWithinWatermark}. An empty list is no dedup. */
    public SqlOptions dedupWithinWatermark(List<String> columns) {
        dedupWithinWatermark = List.copyOf(columns);
        return this;
    }

    /** The zone of the windows, and of times in the SQL that have no offset. */
    public SqlOptions zone(ZoneId zone) {
        this.zone = zone;
        return this;
    }

    /** Sets {@link Query.Builder#forgetAfter} on every SELECT, and the tolerance of each as-of join that has none. */
    public SqlOptions forgetAfter(Duration limit) {
        forgetAfter = limit;
        return this;
    }

    /** Like {@link #configure(Consumer)}, for the query with this {@link SqlTarget#name}. It runs after those steps. */
    public SqlOptions configure(String query, Consumer<Query.Builder> step) {
        configurationByName.merge(query, step, Consumer::andThen);
        return this;
    }

    /**
     * Sets the mode, trigger, fill or allowed lateness on the builder of each outermost query, after any such step
     * given before. What the SQL itself says wins.
     */
    public SqlOptions configure(Consumer<Query.Builder> step) {
        configuration = configuration.andThen(step);
        return this;
    }
}
