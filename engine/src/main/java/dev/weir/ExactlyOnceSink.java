package dev.weir;

import java.time.Duration;

/**
 * A sink that stores a number atomically with its items, so that recovery can skip those that it already has.
 *
 * <p>The engine calls {@link #committed} once, then any number of times gives some batches and calls {@link #commit}.
 * Whatever came after the last commit must be gone after a crash or {@link #close}. Numbers rise but can skip: the
 * start of a table takes one too. A sink that the journal cannot continue is refused, unless it agrees to {@link
 * #rollBack} or {@link #acceptsGap}.
 */
public interface ExactlyOnceSink<T> extends Sink<T> {
    /** The number of the last commit that took effect, or 0. */
    long committed() throws Exception;

    /** Makes all items so far permanent, together with this number. Always called between batches. */
    void commit(long number) throws Exception;

    /**
     * What the engine calls to commit. A sink whose commit waits for a disk or a server can do only the quick part here, and return
     * true. Then {@link #finishCommit} follows on another thread, while the query goes on giving items for the next commit.
     */
    default boolean beginCommit(long number) throws Exception {
        commit(number);
        return false;
    }

    /** Makes the items up to this number permanent. No other commit begins, and the sink is not closed, while this runs. */
    default void finishCommit(long number) throws Exception {}

    /** The least time between commits, besides those before a snapshot and at the end. */
    default Duration commitInterval() {
        return Duration.ZERO;
    }

    /**
     * Asked at a start if the sink has items that the journal has lost. A sink that returns true drops those after this
     * number at its next {@link #flush}, and not before, since the start can still be refused.
     */
    default boolean rollBack(long number) throws Exception {
        return false;
    }

    /** Whether to go on, with a warning, if the sink lacks items that retention has made impossible to give again. */
    default boolean acceptsGap() {
        return false;
    }

    /**
     * Asked of a sink that has committed nothing: whether it wants only the items of events that come after this start. After a
     * {@linkplain Standby#promote promotion}, it is also asked of a sink that is ahead: whether it keeps its items and goes on.
     */
    default boolean startsNow() {
        return false;
    }
}
