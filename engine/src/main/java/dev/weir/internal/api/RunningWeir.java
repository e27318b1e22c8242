package dev.weir.internal.api;

import dev.weir.Metrics;
import dev.weir.Schema;
import dev.weir.Source;
import dev.weir.Watch;
import dev.weir.Weir;
import dev.weir.WeirException;
import dev.weir.internal.ingest.SourceWriter;
import dev.weir.internal.record.RecordKind;
import dev.weir.internal.runtime.Engine;
import dev.weir.internal.time.SourceState;
import dev.weir.internal.value.ByteOutput;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The API of a live engine, and the keeper of its sources. */
public abstract class RunningWeir {
    /** Lets try-with-resources chain a failure to close to the one before it. */
    private interface Closer extends AutoCloseable {
        @Override
        void close();
    }

    private final Schema schema;
    private final Engine engine;
    private final long delayNanos;
    /** Held while a source is added or ended, so that the journal has those in the order in which they took effect. */
    private final Object membership = new Object();
    /** Replaced and never changed, so that nobody waits to read it. */
    private volatile Map<String, SourceWriter> sources = Map.of();

    private volatile boolean ended;
    private volatile boolean closing;

    protected RunningWeir(Schema schema, Engine engine, long delayNanos) {
        this.schema = schema;
        this.engine = engine;
        this.delayNanos = delayNanos;
    }

    /** Takes over the recovered sources, declares the new ones, and goes live. */
    Weir start(List<String> declared) {
        try {
            ended = engine.recovered().hasEnded();
            for (SourceState state : engine.recovered().sources()) {
                register(state.name).resume(state);
            }
            if (!ended) {
                engine.writeStart();
            }
            declared.forEach(this::addSource);
            warnOfSourcesLeftOut(declared);
            engine.start();
            return (Weir) this;
        } catch (RuntimeException | Error e) {
            try (Closer closer = () -> engine.close(() -> {})) {
                throw e;
            }
        }
    }

    /** A program that declares no source at all finds its sources as it goes, so none is left out. */
    private void warnOfSourcesLeftOut(List<String> declared) {
        if (declared.isEmpty() || !engine.stream().waitsForEverySource()) {
            return;
        }
        Set<String> names = Set.copyOf(declared);
        for (Source source : allSources()) {
            if (!source.hasEnded() && !names.contains(source.name())) {
                engine.warn("the source '" + source.name() + "' is in the journal, but was not declared for this run."
                        + " It holds the watermark back, so no window closes, until it is fed or ended:"
                        + " weir.source(name).end()");
            }
        }
    }

    public Source source(String name) {
        Source source = sources.get(name);
        if (source == null) {
            throw new IllegalArgumentException("there is no source '" + name + "', only " + sources.keySet()
                    + "; declare it on the builder, or use addSource");
        }
        return source;
    }

    public Source addSource(String name) {
        SourceWriter.checkName(name);
        engine.checkNotInSink();
        synchronized (membership) {
            return findOrAdd(name);
        }
    }

    private Source findOrAdd(String name) {
        if (sources.containsKey(name)) {
            return source(name);
        }
        if (ended) {
            throw new WeirException(
                    "the input has ended, so the source '" + name + "' cannot be added; use a new state directory");
        }
        ByteOutput record = RecordKind.SOURCE.begin(new ByteOutput(), sources.size());
        record.putText(name);
        engine.write(record);
        return register(name);
    }

    private SourceWriter register(String name) {
        SourceWriter source = new SourceWriter(name, sources.size(), schema, engine, this::endSource);
        Map<String, SourceWriter> more = new LinkedHashMap<>(sources);
        more.put(name, source);
        sources = more;
        if (closing) {
            source.shut(Engine.CLOSED);
        }
        return source;
    }

    /** Ends the source with this index, or all of them. */
    private void endSource(int index) {
        engine.checkNotInSink();
        synchronized (membership) {
            engine.write(RecordKind.END, index);
            allSources().forEach(source -> source.markEnded(index));
            if (allSources().stream().allMatch(Source::hasEnded)) {
                ended = true;
                engine.stopTicking();
            }
        }
    }

    private Collection<SourceWriter> allSources() {
        return sources.values();
    }

    public int poll() {
        return engine.poll();
    }

    public void drain() {
        engine.drain();
    }

    public void end() {
        engine.checkNotInSink();
        if (!ended) {
            synchronized (membership) {
                allSources().forEach(SourceWriter::finish);
                endSource(RecordKind.ALL_SOURCES);
            }
        }
        drain();
    }

    public void save(OutputStream state) throws IOException {
        allSources().forEach(Source::commit);
        engine.save(state);
    }

    public boolean hasEnded() {
        return ended;
    }

    public Metrics metrics() {
        return MetricsView.of(engine.queries(), delayNanos, engine.lastSequence(), engine.journalBytes());
    }

    public boolean isRunning() {
        return engine.isRunning();
    }

    public Watch watch(String query) {
        return QueryWatch.open(engine, query, null);
    }

    public Watch watch(String query, List<? extends @Nullable Object> key) {
        return QueryWatch.open(engine, query, key);
    }

    public void close() {
        engine.close(() -> {
            closing = true;
            allSources().forEach(source -> source.shut(Engine.CLOSED));
            allSources().forEach(SourceWriter::awaitFlush);
            drain();
        });
    }
}
