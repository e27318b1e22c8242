package dev.weir;

import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * One feed of a stream, with a watermark of its own. For one thread at a time; different sources can write at once. If
 * two threads overlap, one gets an {@link IllegalStateException}, and its uncommitted events may be dropped. Events reach
 * the queries in the order of their commits. Writing allocates nothing, and is fastest if one thread does it all. Once
 * the engine has failed, every commit throws a {@link WeirException}.
 */
public interface Source {
    /**
     * Where a producer resumes. The three numbers mean what it chooses: for a file, the byte and the line after the
     * last record, and a checksum by which to know it again.
     */
    record Position(long offset, long line, long mark) {}

    String name();

    /** Starts an event with this time, in nanoseconds since 1970. */
    Event event(long epochNanos);

    /** Starts an event that has no time yet. */
    Event event();

    /**
     * Adds a batch's events, just as if each were written here in turn, and leaves the batch as it is. So a long batch is
     * committed in parts, each with its position, and the last events wait for {@link #commit}. After {@link #tryCommit},
     * a source that has no room throws before it takes any.
     */
    default void append(EventBatch events) {
        for (int index = 0; index < events.size(); index++) {
            events.copyTo(index, event()).add();
        }
    }

    /**
     * Passes on the events added so far: they are in the journal when this returns. Without a journal it waits while
     * a query's ring is full. It runs the {@linkplain Weir.Waiting#INLINE inline} queries.
     */
    void commit();

    /**
     * Commits, then commits a batch of any size so that a crash leaves all of it in the journal or none. A position, if one is
     * given, goes with the last event.
     */
    default void commitWhole(EventBatch events, @Nullable Position position) {
        for (int index = 0; index < events.size(); index++) {
            Event event = events.copyTo(index, event());
            if (position != null && index == events.size() - 1) {
                event.position(position.offset(), position.line(), position.mark());
            }
            event.add();
        }
        commit();
    }

    /**
     * Like {@link #commit}, but with {@linkplain Weir.Durability#POWER power durability} it does not wait for the disk. The events are
     * safe, and give their rows, once {@link Weir#durable} has reached the number that this returns. A later {@code commit} waits for that.
     */
    default long commitAsync() {
        commit();
        return 0;
    }

    /**
     * Like {@link #commit}, but where that would wait for the ring this keeps the events and returns false. From here
     * until the next {@code commit}, {@link Event#add} does not wait either. The source keeps up to 32 MB, or a 32nd of
     * the heap if that is less; past that, {@link #event} throws a {@link WeirException} until there is room.
     */
    boolean tryCommit();

    /** Commits, then raises this source's watermark to the given time. No delay is taken off. */
    void watermark(long epochNanos);

    /** Commits, then journals a note that holds for the events that follow, such as a file's name and header. */
    void context(String context);

    /** The last context, also from before a restart; at first, empty. */
    String context();

    /** The last position that was committed since the last context, also from before a restart. */
    Optional<Position> position();

    /** The greatest event time that was committed, also from before a restart. One past max-ahead does not count. */
    OptionalLong greatestTime();

    /** Commits, then ends this source for good. When all have ended, every window closes. */
    void end();

    boolean hasEnded();
}
