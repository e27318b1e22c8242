package dev.weir.connector.internal;

import dev.weir.ExactlyOnceSink;
import dev.weir.Row;
import dev.weir.WeirException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Keeps rows until their commit, and sends them in short transactions. If one fails, nobody knows whether it took
 * effect, so the stored number decides whether they are sent again.
 */
public final class StoreSink implements ExactlyOnceSink<Row> {
    private static final Duration COMMIT_INTERVAL = Duration.ofMillis(100);

    private final Store store;
    private final Function<Row, List<@Nullable String>> cells;
    private final Retry retry;
    private final boolean forgetsNumber;
    private Backlog backlog = new Backlog();

    /** The rows of the commit that is under way, while the query goes on with the next. */
    private Backlog sending = new Backlog();

    private boolean connected;
    private long committed;

    /** @param forgetsNumber whether no later run uses this writer's name, so that closing can delete its number */
    public StoreSink(Store store, Function<Row, List<@Nullable String>> cells, Retry retry, boolean forgetsNumber) {
        this.store = store;
        this.cells = cells;
        this.retry = retry;
        this.forgetsNumber = forgetsNumber;
    }

    @Override
    public long committed() {
        committed = retry.briefly(() -> orDisconnect(store::connect));
        connected = true;
        return committed;
    }

    @Override
    public void beginTable() {
        backlog.beginTable();
    }

    @Override
    public void accept(Row row) {
        backlog.add(cells.apply(row));
    }

    @Override
    public void commit(long number) {
        beginCommit(number);
        finishCommit(number);
    }

    @Override
    public boolean beginCommit(long number) {
        Backlog empty = sending;
        sending = backlog;
        backlog = empty;
        return true;
    }

    @Override
    public void finishCommit(long number) {
        committed = retry.forEver(() -> orDisconnect(() -> send(number)));
        sending.close();
    }

    private long send(long number) throws Exception {
        long stored = connected ? committed : store.connect();
        connected = true;
        if (stored == committed || (stored != number && store.failedAt(stored))) {
            store.commit(sending, stored, number);
        } else if (stored != number) {
            throw changedByAnother(committed, stored);
        }
        return number;
    }

    public static WeirException changedByAnother(long expected, long stored) {
        return new WeirException("the output had row " + expected + ", and now has row " + stored
                + ". Another run writes to it under the same name, or it has lost commits. Stop the other run, if"
                + " there is one, and start again");
    }

    private long orDisconnect(Callable<Long> step) throws Exception {
        try {
            return step.call();
        } catch (Exception e) {
            connected = false;
            try (AutoCloseable disconnecting = store::disconnect) {
                throw e;
            }
        }
    }

    @Override
    public Duration commitInterval() {
        return COMMIT_INTERVAL;
    }

    @Override
    public void close() {
        try (Backlog waiting = backlog;
                Backlog unsent = sending) {
            if (connected) {
                connected = false;
                retry.orWarn(() -> {
                    try (AutoCloseable disconnecting = store::disconnect) {
                        if (forgetsNumber) {
                            store.forget();
                        }
                    }
                });
            }
        }
    }
}
