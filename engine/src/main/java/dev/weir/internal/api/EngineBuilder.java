package dev.weir.internal.api;

import static dev.weir.internal.access.ApiAccess.API;
import static dev.weir.internal.api.SealedTypes.SEALED;

import dev.weir.EventStream;
import dev.weir.Link;
import dev.weir.Metrics;
import dev.weir.NamedQuery;
import dev.weir.Query;
import dev.weir.Reject;
import dev.weir.Reparser;
import dev.weir.Row;
import dev.weir.Sink;
import dev.weir.Standby;
import dev.weir.StateChange;
import dev.weir.StateDirectory;
import dev.weir.StateVersion;
import dev.weir.Weir;
import dev.weir.WeirException;
import dev.weir.internal.ingest.Reparsing;
import dev.weir.internal.ingest.SourceWriter;
import dev.weir.internal.plan.QueryPlan;
import dev.weir.internal.plan.StreamPlan;
import dev.weir.internal.plan.StreamPlan.Driver;
import dev.weir.internal.replication.LinkEnvironment;
import dev.weir.internal.runtime.Engine;
import dev.weir.internal.runtime.Evolution;
import dev.weir.internal.runtime.Replay;
import dev.weir.internal.runtime.ReplayScope;
import dev.weir.internal.runtime.ReplicationSettings;
import dev.weir.internal.runtime.Settings;
import dev.weir.internal.runtime.WarmStates;
import dev.weir.internal.value.Times;
import dev.weir.journal.Store;
import dev.weir.journal.Stores;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ThreadFactory;
import java.util.function.Consumer;
import java.util.function.LongFunction;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Collects and checks an engine's options. */
public abstract class EngineBuilder {

    private final Streams streams;
    private final StandbyOptions standby = new StandbyOptions();
    private final List<Declaration> queries = new ArrayList<>();
    private final Map<String, EventStream> sources = new LinkedHashMap<>();
    private final Map<String, Reparser> reparsers = new HashMap<>();
    private final Map<String, String> properties = new LinkedHashMap<>();
    /** Opens the store, given the size of a journal file. */
    private @Nullable LongFunction<Store> opener;

    private @Nullable Path directory;
    private Sink<Reject> otherRejects = QueryOutput.COUNTED;
    private Callbacks callbacks = Callbacks.LOGGING;
    private Driver driver = Driver.EVENTS;
    private boolean batch;
    private boolean endsReplay;
    private int replayedVersion = ReplayScope.NO_VERSION;
    private long replayFrom = Times.MINUS_INFINITY;
    private long replayTo = Times.PLUS_INFINITY;
    private boolean processingTime;
    private long delayNanos;
    private long idleNanos = QueryPlan.OFF;
    private long maxAheadNanos = Duration.ofHours(1).toNanos();
    private LongSupplier clock = () -> System.currentTimeMillis() * 1_000_000;
    private Weir.Durability durability = Weir.Durability.PROCESS;
    private Weir.Waiting waiting = Weir.Waiting.BLOCK;
    private ThreadFactory threads = QueryDefaults.PLAIN_THREADS;
    private @Nullable Consumer<Weir> warmUp;
    private boolean simulatesKeepers;
    private boolean evolves;
    private long snapshotEveryNanos = Settings.NEVER;
    private long retainNanos = Settings.NEVER;
    private long retainBytes = Settings.NEVER;
    private long maxMemoryBytes = Runtime.getRuntime().maxMemory() / 5 * 2;

    protected EngineBuilder(List<EventStream> streams) {
        this.streams = new Streams(streams);
    }

    public Weir.Builder journal(Path directory) {
        Objects.requireNonNull(directory, "the state directory is null");
        this.directory = directory;
        opener = fileBytes -> Stores.open(directory, fileBytes);
        return self();
    }

    /** Uses this store instead of a directory. It is for simulations. */
    public Weir.Builder store(Store store) {
        opener = fileBytes -> store;
        return self();
    }

    /** See {@link Settings#simulatesKeepers}. */
    public Weir.Builder simulateKeepers() {
        simulatesKeepers = true;
        return self();
    }

    public Weir.Builder source(String name) {
        return source(name, streams.only("a source must name its own: source(name, stream)"));
    }

    public Weir.Builder source(String name, EventStream stream) {
        SourceWriter.checkName(name);
        refuseIf(sources.containsKey(name), "the source '" + name + "' is declared twice");
        sources.put(name, streams.like(stream, false));
        return self();
    }

    public Weir.Builder query(String name, Query query, Sink<Row> rows) {
        return query(NamedQuery.of(name, query).rowsTo(rows));
    }

    public Weir.Builder query(String name, Query query, Sink<Row> rows, Sink<Reject> rejects) {
        NamedQuery named = NamedQuery.of(name, query).rowsTo(rows);
        return query(rejects == null ? named : named.rejectsTo(rejects));
    }

    public Weir.Builder query(NamedQuery query) {
        Declaration declared = SEALED.declaration(query);
        streams.planOf(declared.query);
        queries.forEach(declared::checkCanRunBeside);
        queries.add(declared);
        return self();
    }

    public Weir.Builder onReject(Consumer<Reject> handler) {
        Objects.requireNonNull(handler, "the handler is null");
        Object oneAtATime = new Object();
        otherRejects = reject -> {
            synchronized (oneAtATime) {
                handler.accept(reject);
            }
        };
        return self();
    }

    public Weir.Builder onFailure(Consumer<WeirException> handler) {
        Objects.requireNonNull(handler, "the handler is null");
        callbacks = new Callbacks(handler, callbacks.warnings());
        return self();
    }

    public Weir.Builder onWarning(Consumer<String> handler) {
        Objects.requireNonNull(handler, "the handler is null");
        callbacks = new Callbacks(callbacks.failures(), handler);
        return self();
    }

    public Weir.Builder delay(Duration delay) {
        delayNanos = Times.nonNegative(delay, "the delay");
        return self();
    }

    public Weir.Builder idle(Duration timeout) {
        idleNanos = Times.positive(timeout, "the idle timeout");
        return self();
    }

    public Weir.Builder clockWatermark() {
        return drivenBy(Driver.CLOCK);
    }

    public Weir.Builder explicitWatermarks() {
        return drivenBy(Driver.EXPLICIT);
    }

    public Weir.Builder processingTime() {
        processingTime = true;
        return drivenBy(Driver.CLOCK);
    }

    private Weir.Builder drivenBy(Driver chosen) {
        refuseIf(
                driver != Driver.EVENTS && driver != chosen,
                "the watermark follows either the clock or explicit calls; choose one");
        driver = chosen;
        return self();
    }

    public Weir.Builder maxAhead(Duration limit) {
        maxAheadNanos = Times.nonNegative(limit, "max-ahead");
        return self();
    }

    public Weir.Builder noMaxAhead() {
        maxAheadNanos = QueryPlan.OFF;
        return self();
    }

    public Weir.Builder batch() {
        batch = true;
        return self();
    }

    public Weir.Builder clock(LongSupplier epochNanos) {
        clock = epochNanos;
        return self();
    }

    public Weir.Builder durability(Weir.Durability durability) {
        this.durability = durability;
        return self();
    }

    public Weir.Builder replicate(Link link, String secret) {
        refuseIf(standby.channel != null, "an engine has one standby");
        standby.channel = LinkTransport.channel(link, secret);
        return self();
    }

    public Weir.Builder simulateLink(LinkEnvironment environment) {
        standby.simulated = environment;
        return self();
    }

    public Weir.Builder replicaTimeout(Duration timeout) {
        standby.timeoutNanos = Times.positive(timeout, "the replica timeout");
        return self();
    }

    public Weir.Builder retainForStandby(long bytes) {
        refuseIf(bytes <= 0, "the size to retain must be above 0");
        standby.retainBytes = bytes;
        return self();
    }

    public Weir.Builder waiting(Weir.Waiting waiting) {
        this.waiting = waiting;
        return self();
    }

    public Weir.Builder threadFactory(ThreadFactory factory) {
        threads = Objects.requireNonNull(factory, "the factory is null");
        return self();
    }

    public Weir.Builder warmUp(Consumer<Weir> feed) {
        warmUp = Objects.requireNonNull(feed, "the feed is null");
        return self();
    }

    public Weir.Builder snapshotEvery(Duration interval) {
        snapshotEveryNanos = Times.positive(interval, "the snapshot interval");
        return self();
    }

    public Weir.Builder retain(Duration age) {
        retainNanos = Times.positive(age, "the age to retain");
        return self();
    }

    public Weir.Builder retainBytes(long bytes) {
        refuseIf(bytes <= 0, "the size to retain must be above 0");
        retainBytes = bytes;
        return self();
    }

    public Weir.Builder maxMemory(long bytes) {
        refuseIf(bytes <= 0, "the memory limit must be above 0");
        maxMemoryBytes = bytes;
        return self();
    }

    public Weir.Builder property(String name, String value) {
        properties.put(name, value);
        return self();
    }

    public Weir.Builder evolve() {
        evolves = true;
        return self();
    }

    public Weir.Builder reparser(String stream, Reparser reparser) {
        reparsers.put(streams.named(stream).name(), Objects.requireNonNull(reparser, "the reparser is null"));
        return self();
    }

    public List<StateChange> changes() {
        Path stored = directory;
        return stored == null || !StateDirectory.exists(stored) ? List.of() : API.explained(() -> changesTo(stored));
    }

    private List<StateChange> changesTo(Path stored) {
        try (Store store = Stores.read(stored)) {
            return Evolution.preview(settings(), store).stream()
                    .map(each -> new StateChange(
                            StateChange.Kind.valueOf(each.kind().name()), each.subject(), each.description()))
                    .toList();
        }
    }

    public Weir start() {
        return launch(null, null);
    }

    public Weir startFrom(InputStream state) {
        refuseIf(opener != null, "an engine starts either from its journal or from a saved state; choose one");
        return launch(state, null);
    }

    public Weir startFrom(Standby promoted) {
        return startWarm(((RunningStandby) promoted).engine.states());
    }

    public Weir startWarm(WarmStates states) {
        refuseIf(opener == null, "an engine that succeeds a standby needs that one's directory as its journal");
        try {
            return launch(null, states);
        } finally {
            states.clear();
        }
    }

    private Weir launch(@Nullable InputStream saved, @Nullable WarmStates warm) {
        refuseIf(
                replayedVersion != ReplayScope.NO_VERSION
                        || endsReplay
                        || replayFrom != Times.MINUS_INFINITY
                        || replayTo != Times.PLUS_INFINITY,
                "replayBetween, replayAsOf and endAfterReplay are for replay(), and not for a start");
        LongFunction<Store> store = opener;
        Settings settings =
                settings(queries, defaults(), Map.copyOf(reparsers), standby.replication(durability, store != null));
        refuseIf(
                store == null && (settings.forced() || settings.retains() || snapshotEveryNanos != Settings.NEVER),
                "power durability, snapshots and retention need a journal; give a state directory");
        warnOfEndlessDedup();
        if (warmUp != null) {
            WarmUp.run(this::startRehearsal, warmUp);
        }
        return launch(settings, defaults(), queries, store, saved, warm);
    }

    private Weir launch(
            Settings settings,
            QueryDefaults defaults,
            List<Declaration> declared,
            @Nullable LongFunction<Store> store,
            @Nullable InputStream saved,
            @Nullable WarmStates warm) {
        Engine engine = Engine.recover(
                settings, () -> store == null ? null : store.apply(settings.journalFileBytes()), saved, warm);
        return SEALED.newWeir(streams, engine).start(sources, defaults, declared);
    }

    /** Starts an engine for the warm-up. Its failure is thrown to the feed, and none of the user's sinks or handlers hears of it. */
    private Weir startRehearsal(Sink<Row> sink, Path scratch) {
        QueryDefaults silent = new QueryDefaults(
                streams, QueryOutput.COUNTED, waiting, threads, new Callbacks(failure -> {}, warning -> {}));
        List<Declaration> rehearsed =
                queries.stream().map(declared -> declared.rehearsedWith(sink)).toList();
        return launch(
                settings(rehearsed, silent, Map.of(), null),
                silent,
                rehearsed,
                opener == null ? null : fileBytes -> Stores.open(scratch, fileBytes),
                null,
                null);
    }

    private void warnOfEndlessDedup() {
        for (Declaration declared : queries) {
            for (QueryPlan step : streams.planOf(declared.query).withViews()) {
                QueryPlan.Dedup dedup = step.dedup();
                if (!dedup.identity().isEmpty() && !dedup.expires() && !batch) {
                    callbacks.warn(
                            "query '" + declared.name + "' remembers every distinct " + dedup.identity()
                                    + " for ever, so its state only grows; --dedup-within-watermark (dedupWithinWatermark) forgets old ones");
                }
            }
        }
    }

    public Metrics replay(Path directory) {
        return replay(() -> Stores.read(directory));
    }

    /** Replays any store. It is for simulations. */
    public Metrics replay(Supplier<Store> store) {
        return replay(store, reparsers, false);
    }

    public Metrics replay(Path directory, Reparser reparser) {
        return replay(directory, streams.all.stream().collect(Collectors.toMap(EventStream::name, stream -> reparser)));
    }

    public Metrics replay(Path directory, Map<String, Reparser> reparsers) {
        for (EventStream stream : streams.all) {
            refuseIf(!reparsers.containsKey(stream.name()), "there is no reparser for '" + stream.name() + "'");
        }
        return replay(() -> Stores.read(directory), reparsers, true);
    }

    public Weir.Builder replayAsOf(StateVersion version) {
        return replayAsOf(version.number());
    }

    /** Takes the version's number. It is for simulations, which have no directory to list the versions of. */
    public Weir.Builder replayAsOf(int version) {
        replayedVersion = version;
        return self();
    }

    public Weir.Builder replayBetween(long fromEpochNanos, long toEpochNanos) {
        refuseIf(fromEpochNanos >= toEpochNanos, "a range of time must end after it begins");
        replayFrom = fromEpochNanos;
        replayTo = toEpochNanos;
        return self();
    }

    public Weir.Builder endAfterReplay() {
        endsReplay = true;
        return self();
    }

    private Metrics replay(Supplier<Store> store, Map<String, Reparser> parsers, boolean alwaysReparses) {
        Replay replay = new Replay(
                settings(queries, defaults(), parsers, null),
                new ReplayScope(replayedVersion, replayFrom, replayTo, alwaysReparses, endsReplay || batch));
        replay.run(store);
        return MetricsView.of(replay.queries(), replay.streams(), 0, replay.journalBytes(), Optional.empty());
    }

    /** Returns the settings without a standby, for a caller that looks at the queries and starts no engine. */
    public Settings settings() {
        return settings(queries, defaults(), Map.copyOf(reparsers), null);
    }

    private QueryDefaults defaults() {
        return new QueryDefaults(streams, otherRejects, waiting, threads, callbacks);
    }

    private Settings settings(
            List<Declaration> declared,
            QueryDefaults defaults,
            Map<String, Reparser> parsers,
            @Nullable ReplicationSettings replication) {
        refuseIf(declared.isEmpty(), "an engine needs at least one query");
        StreamPlan rules = new StreamPlan(
                0,
                "",
                List.of(),
                batch ? Driver.BATCH : driver,
                delayNanos,
                batch ? QueryPlan.OFF : idleNanos,
                processingTime ? QueryPlan.OFF : maxAheadNanos,
                processingTime);
        return new Settings(
                IntStream.range(0, streams.all.size())
                        .mapToObj(id -> API.plan(streams.all.get(id), id, rules))
                        .toList(),
                declared.stream().map(defaults::setup).toList(),
                new LinkedHashMap<>(properties),
                new Settings.Evolving(evolves, Set.copyOf(sources.keySet()), stream -> {
                    Reparser reparser = parsers.get(stream);
                    return reparser == null
                            ? null
                            : new Reparsing(streams.named(stream).schema(), reparser);
                }),
                clock,
                threads,
                durability == Weir.Durability.POWER,
                replication,
                snapshotEveryNanos,
                retainNanos,
                retainBytes,
                maxMemoryBytes,
                simulatesKeepers,
                defaults.callbacks());
    }

    private Weir.Builder self() {
        return (Weir.Builder) this;
    }

    private static void refuseIf(boolean wrong, String message) {
        if (wrong) {
            throw new IllegalArgumentException(message);
        }
    }
}
