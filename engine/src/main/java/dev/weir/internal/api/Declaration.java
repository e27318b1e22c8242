package dev.weir.internal.api;

import dev.weir.ExactlyOnceSink;
import dev.weir.Query;
import dev.weir.Reject;
import dev.weir.ResultTable;
import dev.weir.Row;
import dev.weir.Sink;
import dev.weir.Weir;
import dev.weir.WeirException;
import java.util.concurrent.ThreadFactory;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What a {@link NamedQuery} holds. Null stands for the builder's choice. It never changes once a named query has it. */
public final class Declaration {
    public final String name;
    public final Query query;
    public @Nullable Sink<Row> rows;
    public @Nullable Sink<Reject> rejects;
    public Weir.@Nullable Waiting waiting;
    public @Nullable ThreadFactory threads;
    public @Nullable Consumer<WeirException> onDetach;
    public long expectedKeys;
    public boolean backfills;

    public Declaration(String name, Query query) {
        this.name = name;
        this.query = query;
    }

    public Declaration(Declaration other) {
        this(other.name, other.query);
        rows = other.rows;
        rejects = other.rejects;
        waiting = other.waiting;
        threads = other.threads;
        onDetach = other.onDetach;
        expectedKeys = other.expectedKeys;
        backfills = other.backfills;
    }

    /** Returns a copy for a warm-up, which calls none of the user's sinks or handlers. */
    Declaration rehearsedWith(Sink<Row> sink) {
        Declaration copy = new Declaration(this);
        copy.rows = rows == null ? null : sink;
        copy.rejects = null;
        copy.onDetach = null;
        return copy;
    }

    /** Refuses a query that cannot run beside this one. */
    void checkCanRunBeside(Declaration other) {
        if (name.equals(other.name)) {
            throw new IllegalArgumentException("there are two queries named '" + name + "'");
        }
        if (servesOneQuery(rows, other.rows) || servesOneQuery(rejects, other.rejects)) {
            throw new IllegalArgumentException("the queries '" + other.name + "' and '" + name
                    + "' share a sink that keeps track of one query's items; give each its own");
        }
    }

    @SuppressWarnings("ReferenceEquality")
    private static boolean servesOneQuery(@Nullable Sink<?> sink, @Nullable Sink<?> other) {
        return sink == other && (sink instanceof ExactlyOnceSink || sink instanceof ResultTable);
    }
}
