package dev.weir;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadFactory;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A running engine: its streams, their sources, and its queries. Safe for any thread, unless it is threadless. A failure
 * stops the engine and never the host: it is reported once, and later calls throw a {@link WeirException}.
 *
 * <p>An interrupted thread waits at most a second more for a slow sink. Then its call throws a {@link WeirException},
 * and a source keeps the events that it could not commit.
 */
public sealed interface Weir extends AutoCloseable permits Bridge.SealedWeir {
    /** For an engine with one stream, which has no name. */
    static Builder builder(Schema schema) {
        return builder(List.of(EventStream.named("", schema)));
    }

    /** For an engine with these streams and lookup tables. One journal orders them all. */
    static Builder builder(List<EventStream> streams) {
        return new Bridge.SealedBuilder(streams);
    }

    /** A source that was declared, added, or recovered from the journal. */
    Source source(String name);

    /** The source of that name, which is added if it is new. It holds the watermark back from now on. */
    Source addSource(String name);

    /** The same for an engine with several streams. No two sources of an engine have the same name. */
    Source addSource(String name, EventStream stream);

    /**
     * Adds a query while the others go on. It starts from now, unless it {@linkplain NamedQuery#backfill backfills}, and gives no window
     * that it saw only part of. The state directory has it from here on, so the next start must declare it or drop it. If it is refused,
     * its sinks are closed and the engine goes on.
     */
    void addQuery(NamedQuery query);

    /** Lets a query give the rows of all that is committed, closes its sinks and deletes its state. It closes no window. */
    void dropQuery(String name);

    /** The means to change one of the engine's lookup tables. */
    LookupTable lookupTable(EventStream table);

    /** Does the work that is waiting for the threadless queries, and returns how much that was. Allocates nothing. */
    int poll();

    /** Waits until all that is committed has reached the sinks, and they have flushed or committed. */
    void drain();

    /** Ends every source, which closes every window, and drains. No other thread may be writing. */
    void end();

    /**
     * Commits what the sources hold, drains, and writes the whole state, for a host that does the storing. The engine
     * goes on, and the stream stays open. Only for a threadless engine without a journal.
     *
     * @see Builder#startFrom
     */
    void save(OutputStream state) throws IOException;

    /** How far the commits are as durable as was asked for, in the numbers that {@link Source#commitAsync} returns. */
    long durable();

    /** Whether every source has ended, in this run or an earlier one. */
    boolean hasEnded();

    /** Reads the figures without disturbing the engine, also after it has closed or failed. Allocates. */
    Metrics metrics();

    /** False once the engine has closed or failed. */
    boolean isRunning();

    /** A new means to read the current values of a query that aggregates, by key. */
    Lookup lookup(String query);

    /** Starts to watch a query, following the first key that it sees. Each open watch costs the query a little time. */
    Watch watch(String query);

    /** Starts to watch a query, following this key: for each of {@link Query#keys}, what {@link Values#value} gives. */
    Watch watch(String query, List<? extends @Nullable Object> key);

    /**
     * Commits what the sources hold, drains, takes a snapshot and stops. It closes no window. Safe from any thread at any
     * time, even without threads: a commit beside it either takes effect or throws an {@link IllegalStateException}. If
     * the engine has failed and no call has thrown that yet, this does.
     */
    @Override
    void close();

    /** What a committed event survives. */
    enum Durability {
        /** The death of the process. */
        PROCESS,
        /** A power cut: a commit returns, and its rows are given, only once it is forced to disk. */
        POWER,
        /** The loss of the machine: a commit returns, and its rows are given, only once {@linkplain Builder#replicate the standby} has it. */
        REPLICATED
    }

    /** How a query waits for work. */
    enum Waiting {
        /** Its thread sleeps when idle, and a commit wakes it. */
        BLOCK,
        /** Its thread spins: little latency, for a core of its own. */
        SPIN,
        /** It has no thread: the caller calls {@link Weir#poll}. If every query is threadless, the engine starts no thread at all. */
        THREADLESS,
        /** Its thread spins, then yields, then sleeps for up to a millisecond at a time. No commit pays for waking it. */
        BACK_OFF,
        /**
         * It runs on the thread that commits, so its sinks and {@linkplain Weir#lookup lookups} have the events when the commit
         * returns. Whatever its sinks wait for, that commit waits for too.
         */
        INLINE
    }

    /** An engine's options. A wrong one is an {@link IllegalArgumentException}. */
    sealed interface Builder permits Bridge.SealedBuilder {
        /** The state directory, for the journal and snapshots. Without one, nothing survives a restart. */
        Builder journal(Path directory);

        /** Declares a source, which holds the watermark back from the start. */
        Builder source(String name);

        /** The same for an engine with several streams. No two sources of an engine have the same name. */
        Builder source(String name, EventStream stream);

        /** Adds a query, with a thread of its own. */
        Builder query(String name, Query query, Sink<Row> rows);

        /** Adds a query whose rejects have a sink of their own. */
        Builder query(String name, Query query, Sink<Row> rows, Sink<Reject> rejects);

        /** Adds a query that has options of its own, or no sink. */
        Builder query(NamedQuery query);

        /** Takes the rejects of the queries with no sink for them, one call at a time, each on its query's thread. Otherwise they are counted. */
        Builder onReject(Consumer<Reject> handler);

        /** Told once, on the thread that failed, if the running engine stops. It may close the engine. By default that is logged. */
        Builder onFailure(Consumer<WeirException> handler);

        /** Told what deserves a look but stops nothing, such as a damaged snapshot. Any thread may call it. By default that is logged. */
        Builder onWarning(Consumer<String> handler);

        /** How far each source's watermark stays behind its greatest time. The default is 0. */
        Builder delay(Duration delay);

        /** A source that is silent for this long stops holding the watermark back. */
        Builder idle(Duration timeout);

        /** The watermark is the clock minus the delay, whatever the events say. */
        Builder clockWatermark();

        /** Only {@link Source#watermark} moves a source's watermark; its events do not. */
        Builder explicitWatermarks();

        /** Each event's time is the clock at its commit, and the watermark follows the clock. */
        Builder processingTime();

        /** Rejects an event that is further than this past the clock. The default is an hour. */
        Builder maxAhead(Duration limit);

        /** Accepts events from any time in the future. */
        Builder noMaxAhead();

        /** Keeps every window open until the end of input, so that nothing is late. */
        Builder batch();

        /** The wall clock, in nanoseconds since 1970. Called from any thread. */
        Builder clock(LongSupplier epochNanos);

        /** The default is {@link Durability#PROCESS}. */
        Builder durability(Durability durability);

        /**
         * Sends the journal to a {@link Standby} that has the same secret, and closes the link with the engine. A start waits up to two
         * seconds for the standby's answer. The secret authenticates each session; nothing is encrypted.
         */
        Builder replicate(Link link, String secret);

        /**
         * With {@link Durability#REPLICATED}, goes on alone once the standby has made no progress for this long, until it has caught up. By
         * default commits wait for it for ever.
         */
        Builder replicaTimeout(Duration timeout);

        /** Retention waits for the standby while the journal is no larger than this. The default is 4 GB. */
        Builder retainForStandby(long bytes);

        /** For the queries that have no way of their own. The default is {@link Waiting#BLOCK}. */
        Builder waiting(Waiting waiting);

        /**
         * Makes the threads that last as long as the engine, for a host that names or pins them. The {@code toString} of each task is the
         * name that its thread would otherwise have, such as {@code weir-candles}.
         */
        Builder threadFactory(ThreadFactory factory);

        /**
         * Has a start first call this three times on its own thread, each with an engine like the real one, so that the JIT has compiled its paths before the
         * first real event. The feed should write and look up as the real one will, some 100,000 times. Those engines journal to a temporary
         * directory, and leave no trace: no sink or handler is called.
         */
        Builder warmUp(Consumer<Weir> feed);

        /**
         * The time between one snapshot's end and the next one's start; for a large state, four times what a snapshot
         * takes. By default one is taken when replaying since the last would cost much more than taking it.
         */
        Builder snapshotEvery(Duration interval);

        /** Deletes journal files older than this, unless recovery needs them. By default all are kept. */
        Builder retain(Duration age);

        /** Deletes the oldest journal files past this size, unless recovery needs them. */
        Builder retainBytes(long bytes);

        /** Stops the engine if the state of its queries needs more. The default is 40% of the heap. */
        Builder maxMemory(long bytes);

        /** Stores a note in a new state directory; an existing one is refused if its note differs, unless it may {@link #evolve}. */
        Builder property(String name, String value);

        /**
         * Lets a start change its state directory: other rules for time, other properties, new, changed and dropped queries, and dropped
         * fields, streams and sources. A source is dropped if it is not declared while another is. A query can change only after a clean close.
         */
        Builder evolve();

        /** Finds a stream's new fields in the {@linkplain Event#raw raw text} of its older events, for the queries that read them. */
        Builder reparser(String stream, Reparser reparser);

        /** What {@link #start} would change in the state directory, which this only reads. Dropped sources show only with {@link #evolve}. */
        List<StateChange> changes();

        /**
         * Recovers from the state directory, which may give rows, and then starts. New fields and streams are taken as they come. A directory
         * that differs in anything else is refused with a {@link WeirException}, unless {@link #evolve} is set.
         */
        Weir start();

        /**
         * Starts without a journal, from what {@link Weir#save} wrote, and leaves the stream open just past that. A state
         * that is damaged, or of another schema, other queries or other rules for time, is a {@link WeirException}.
         */
        Weir startFrom(InputStream state);

        /** Starts on the directory of a standby that has been promoted, as {@link #start} does, with the states that it has kept warm. */
        Weir startFrom(Standby promoted);

        /**
         * Runs these queries, whatever the journal was written for, over all that it has kept, on this thread, and closes their
         * sinks. It changes nothing in the directory, which a live engine may hold. Open windows stay open unless the
         * input had ended or {@link #batch} is set. Its fields must be among the journal's.
         *
         * <p>After retention, a query gives no window that it sees only part of. One that remembers further back, as a running total
         * does, starts from a snapshot of its own, or is refused.
         */
        Metrics replay(Path directory);

        /** A replay with a schema of its own, whose events come from the journal's raw records. */
        Metrics replay(Path directory, Reparser reparser);

        /** The same with a reparser for each stream and lookup table, under its name. */
        Metrics replay(Path directory, Map<String, Reparser> reparsers);

        /** Has a replay go on as if the input ended where the journal does, so that it gives the rows that still wait. */
        Builder endAfterReplay();

        /**
         * Has a replay give the rows that were given live. The queries and the rules for time must be among that version's. Each query
         * runs from the state that it began with, in that version or an earlier one, up to the change that replaced or dropped it.
         */
        Builder replayAsOf(StateVersion version);

        /**
         * Has a replay give only the rows whose window's end, or else whose time, lies after the first of these times and not after the
         * second. It reads only the part of the journal that bears on them. The ends of {@code long} stand for no limit.
         */
        Builder replayBetween(long fromEpochNanos, long toEpochNanos);
    }
}
