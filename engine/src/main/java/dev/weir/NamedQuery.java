package dev.weir;

import dev.weir.internal.api.Declaration;
import java.util.Objects;
import java.util.concurrent.ThreadFactory;
import java.util.function.Consumer;

/**
 * A query as an engine runs it: its name, its sinks, and how it gets its time. Immutable.
 *
 * <pre>{@code
 * builder.query(NamedQuery.of("limits", orderRate).waiting(Weir.Waiting.INLINE));
 * builder.query(NamedQuery.of("screen", candles).rowsTo(screen).detachOnFailure(alerts::raise));
 * }</pre>
 */
public final class NamedQuery {
    final Declaration declared;

    private NamedQuery(Declaration declared) {
        this.declared = declared;
    }

    /** Until it has a sink its rows go nowhere, which suits a query that is only {@linkplain Weir#lookup looked up}. */
    public static NamedQuery of(String name, Query query) {
        return new NamedQuery(new Declaration(
                Objects.requireNonNull(name, "the name is null"), Objects.requireNonNull(query, "the query is null")));
    }

    public NamedQuery rowsTo(Sink<Row> sink) {
        return with(copy -> copy.rows = Objects.requireNonNull(sink, "the sink is null"));
    }

    /** In place of {@link Weir.Builder#onReject}. */
    public NamedQuery rejectsTo(Sink<Reject> sink) {
        return with(copy -> copy.rejects = Objects.requireNonNull(sink, "the sink is null"));
    }

    /** In place of {@link Weir.Builder#waiting}. */
    public NamedQuery waiting(Weir.Waiting waiting) {
        return with(copy -> copy.waiting = waiting);
    }

    /** Makes the thread that runs this query, in place of {@link Weir.Builder#threadFactory}. */
    public NamedQuery threadFactory(ThreadFactory factory) {
        return with(copy -> copy.threads = factory);
    }

    /**
     * If the query or one of its sinks fails, even during a start, only the query stops. The handler is told once, on the thread
     * that failed. With a journal the query catches up at the next start, and until then retention keeps what it needs.
     */
    public NamedQuery detachOnFailure(Consumer<WeirException> handler) {
        return with(copy -> copy.onDetach = Objects.requireNonNull(handler, "the handler is null"));
    }

    /** Makes room for this many keys at the start, so that the query's tables need not grow while it runs. */
    public NamedQuery expectedKeys(long keys) {
        if (keys <= 0) {
            throw new IllegalArgumentException("the number of keys must be above 0");
        }
        return with(copy -> copy.expectedKeys = keys);
    }

    /**
     * If the query is new to its state directory, it starts from the oldest record that is kept, and not from now. It reads those on
     * its own thread while the others go on, and its rows from them count as {@linkplain Row#isRecovered recovered}.
     */
    public NamedQuery backfill() {
        return with(copy -> copy.backfills = true);
    }

    private NamedQuery with(Consumer<Declaration> change) {
        Declaration copy = new Declaration(declared);
        change.accept(copy);
        return new NamedQuery(copy);
    }
}
