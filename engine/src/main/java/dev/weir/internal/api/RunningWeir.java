package dev.weir.internal.api;

import static dev.weir.internal.api.SealedTypes.SEALED;

import dev.weir.EventStream;
import dev.weir.Lookup;
import dev.weir.LookupTable;
import dev.weir.Metrics;
import dev.weir.NamedQuery;
import dev.weir.Source;
import dev.weir.Watch;
import dev.weir.Weir;
import dev.weir.internal.runtime.Engine;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The API of a live engine. */
public abstract class RunningWeir {
    /** Lets try-with-resources chain a failure to close to the one before it. */
    private interface Closer extends AutoCloseable {
        @Override
        void close();
    }

    private final Streams streams;
    private final Engine engine;
    private final SourceRegistry sources;

    /** The running queries. The list is also the lock that guards it. */
    private final List<Declaration> queries = new ArrayList<>();

    private @Nullable QueryDefaults defaults;

    protected RunningWeir(Streams streams, Engine engine) {
        this.streams = streams;
        this.engine = engine;
        sources = new SourceRegistry(streams, engine);
    }

    /** Takes over the recovered sources, declares the new ones, and goes live. */
    Weir start(Map<String, EventStream> declared, QueryDefaults choices, List<Declaration> first) {
        defaults = choices;
        queries.addAll(first);
        try {
            sources.start(declared);
            engine.start();
            return (Weir) this;
        } catch (RuntimeException | Error e) {
            try (Closer closer = () -> engine.close(() -> {})) {
                throw e;
            }
        }
    }

    public Source source(String name) {
        return sources.named(name);
    }

    public Source addSource(String name) {
        return sources.add(name, streams.only("a source must name its own: addSource(name, stream)"));
    }

    public Source addSource(String name, EventStream stream) {
        return sources.add(name, stream);
    }

    public LookupTable lookupTable(EventStream table) {
        return SEALED.newTable(sources.ofTable(table));
    }

    public void addQuery(NamedQuery query) {
        Declaration declared = SEALED.declaration(query);
        engine.checkNotInSink();
        synchronized (queries) {
            queries.forEach(declared::checkCanRunBeside);
            engine.add(Objects.requireNonNull(defaults).setup(declared));
            queries.add(declared);
        }
    }

    public void dropQuery(String name) {
        engine.checkNotInSink();
        synchronized (queries) {
            engine.drop(name);
            queries.removeIf(declared -> declared.name.equals(name));
        }
    }

    public int poll() {
        return engine.poll();
    }

    public void drain() {
        engine.drain();
    }

    public void end() {
        engine.checkNotInSink();
        sources.endAll();
        drain();
    }

    public void save(OutputStream state) throws IOException {
        sources.all().forEach(Source::commit);
        engine.save(state);
    }

    public long durable() {
        return engine.lastSequence();
    }

    public boolean hasEnded() {
        return sources.haveEnded();
    }

    public Metrics metrics() {
        return MetricsView.of(
                engine.queries(), engine.streams(), engine.lastSequence(), engine.journalBytes(), engine.linkStatus());
    }

    public boolean isRunning() {
        return engine.isRunning();
    }

    public final long outputWatermark(String query) {
        return engine.query(query).graph().outputWatermark();
    }

    public Lookup lookup(String query) {
        return SEALED.newLookup(engine, engine.query(query));
    }

    public Watch watch(String query) {
        return QueryWatch.open(engine, query, null);
    }

    public Watch watch(String query, List<? extends @Nullable Object> key) {
        return QueryWatch.open(engine, query, key);
    }

    public void close() {
        engine.close(() -> {
            sources.shut();
            drain();
        });
    }
}
