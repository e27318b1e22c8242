package dev.weir.sql;

import dev.weir.Query;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What a query needs besides its SQL. Each method returns this object. Columns are named as in the SQL, unquoted. */
public final class SqlOptions {
    @Nullable
    String timeColumn;

    List<String> dedup = List.of();
    List<String> dedupWithinWatermark = List.of();
    ZoneId zone = ZoneOffset.UTC;
    Consumer<Query.Builder> configuration = builder -> {};

    /** No time column besides the window's, no dedup, UTC. */
    public SqlOptions() {}

    /** The event's time, where no window names it. It can be {@code processing_time}. */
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

    /** Sets the mode, trigger, fill or allowed lateness on the query's builder, after any such step given before. */
    public SqlOptions configure(Consumer<Query.Builder> step) {
        configuration = configuration.andThen(step);
        return this;
    }
}
