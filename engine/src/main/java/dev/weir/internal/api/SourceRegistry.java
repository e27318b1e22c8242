package dev.weir.internal.api;

import dev.weir.EventStream;
import dev.weir.Schema;
import dev.weir.Source;
import dev.weir.WeirException;
import dev.weir.internal.ingest.SourceWriter;
import dev.weir.internal.plan.StreamPlan;
import dev.weir.internal.record.RecordKind;
import dev.weir.internal.record.SourceId;
import dev.weir.internal.runtime.Engine;
import dev.weir.internal.time.SourceState;
import dev.weir.internal.value.ByteOutput;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** The sources of a running engine, and which streams have ended. Safe for any thread. */
final class SourceRegistry {
    /** A source, and the stream or lookup table that it feeds. */
    private record Entry(SourceWriter writer, StreamPlan stream) {}

    private final Streams streams;
    private final Engine engine;

    /** Held while a source is added or ended, so that the journal has those in the order in which they took effect. */
    private final Object membership = new Object();

    // Replaced and never changed, so that nobody waits to read them. A table's one source is known by the table's name.
    private volatile Map<String, Entry> sources = Map.of();
    private volatile Map<String, Entry> tables = Map.of();

    /** The sources that were dropped. They keep their places, and come back when they are added again. */
    private final Set<String> retired = ConcurrentHashMap.newKeySet();

    private volatile boolean ended;
    private volatile boolean closing;

    SourceRegistry(Streams streams, Engine engine) {
        this.streams = streams;
        this.engine = engine;
    }

    /** Takes over the recovered sources, and declares the new ones. */
    void start(Map<String, EventStream> declared) {
        ended = engine.recoveredAnEnd();
        for (StreamPlan stream : engine.streams()) {
            for (SourceState state : engine.recovered(stream).sources()) {
                register(state.name, stream).resume(state);
                if (state.retired) {
                    retired.add(state.name);
                }
            }
        }
        declared.forEach(this::checkFeeds);
        engine.writeStart();
        engine.streams().stream().filter(StreamPlan::isTable).forEach(table -> findOrAdd(table.name(), table));
        declared.forEach(this::add);
        for (String name : engine.droppedSources()) {
            named(name).write(RecordKind.RETIREMENT, 1);
            retired.add(name);
            noteEnd();
        }
        warnOfSourcesLeftOut(declared.keySet());
    }

    /** A program that declares no source at all finds its sources as it goes, so none is left out. */
    private void warnOfSourcesLeftOut(Set<String> declared) {
        sources.forEach((name, source) -> {
            boolean holdsBack =
                    source.stream.waitsForEverySource() && !source.writer.hasEnded() && !retired.contains(name);
            if (holdsBack && !declared.isEmpty() && !declared.contains(name)) {
                engine.warn("the source '" + name + "' is in the journal, but was not declared for this run."
                        + " It holds the watermark back, so no window closes, until it is fed, ended"
                        + " (weir.source(name).end()) or dropped (evolve, --evolve)");
            }
        });
    }

    SourceWriter named(String name) {
        Entry source = sources.get(name);
        if (source == null || retired.contains(name)) {
            throw new IllegalArgumentException("there is no source '" + name + "', only " + sources.keySet()
                    + "; declare it on the builder, or use addSource");
        }
        return source.writer;
    }

    SourceWriter ofTable(EventStream table) {
        return Objects.requireNonNull(tables.get(streams.like(table, true).name())).writer;
    }

    SourceWriter add(String name, EventStream stream) {
        SourceWriter.checkName(name);
        engine.checkNotInSink();
        String streamName = streams.like(stream, false).name();
        synchronized (membership) {
            checkFeeds(name, stream);
            return findOrAdd(
                    name,
                    engine.streams().stream()
                            .filter(plan -> plan.name().equals(streamName))
                            .findFirst()
                            .orElseThrow());
        }
    }

    private void checkFeeds(String name, EventStream stream) {
        Entry known = sources.get(name);
        if (known != null && !known.stream.name().equals(stream.name())) {
            throw new WeirException("the source '" + name + "' feeds the stream '" + known.stream.name()
                    + "', so one of '" + stream.name() + "' needs another name");
        }
    }

    private SourceWriter findOrAdd(String name, StreamPlan stream) {
        Entry known = (stream.isTable() ? tables : sources).get(name);
        if (known != null
                && !stream.isTable()
                && !known.writer.hasEnded()
                && !hasEnded(stream)
                && retired.remove(name)) {
            known.writer.write(RecordKind.RETIREMENT, 0);
        }
        if (known != null && (stream.isTable() || !retired.contains(name))) {
            return known.writer;
        }
        if (ended || hasEnded(stream)) {
            throw new WeirException(
                    "the input has ended, so the source '" + name + "' cannot be added; use a new state directory");
        }
        if (of(stream).size() == SourceId.MAX_SOURCES) {
            throw new WeirException("a stream has at most " + SourceId.MAX_SOURCES + " sources");
        }
        ByteOutput record = RecordKind.SOURCE.begin(new ByteOutput(), nextId(stream));
        record.putText(name);
        engine.write(record);
        return register(name, stream);
    }

    private int nextId(StreamPlan stream) {
        return SourceId.of(stream.id(), of(stream).size());
    }

    private List<SourceWriter> of(StreamPlan stream) {
        return (stream.isTable() ? tables : sources)
                .values().stream()
                        .filter(source -> source.stream.id() == stream.id())
                        .map(Entry::writer)
                        .toList();
    }

    private SourceWriter register(String name, StreamPlan stream) {
        Schema schema = streams.named(stream.name()).schema();
        SourceWriter source = new SourceWriter(name, nextId(stream), stream, schema, engine, this::end);
        Map<String, Entry> more = new LinkedHashMap<>(stream.isTable() ? tables : sources);
        more.put(name, new Entry(source, stream));
        if (stream.isTable()) {
            tables = more;
        } else {
            sources = more;
        }
        if (closing) {
            source.shut(Engine.CLOSED);
        }
        return source;
    }

    /** Ends the source with this id, or all of them. */
    private void end(int id) {
        engine.checkNotInSink();
        synchronized (membership) {
            engine.write(RecordKind.END, id);
            all().forEach(source -> source.markEnded(id));
            ended |= id == RecordKind.ALL_SOURCES;
            noteEnd();
        }
    }

    private void noteEnd() {
        ended |= engine.streams().stream().allMatch(stream -> stream.isTable() || hasEnded(stream));
        if (ended) {
            engine.stopTicking();
        }
    }

    private boolean hasEnded(StreamPlan stream) {
        List<SourceWriter> own = of(stream);
        return own.stream().anyMatch(Source::hasEnded)
                && own.stream().allMatch(source -> source.hasEnded() || retired.contains(source.name()));
    }

    void endAll() {
        if (!ended) {
            synchronized (membership) {
                all().forEach(SourceWriter::finish);
                end(RecordKind.ALL_SOURCES);
            }
        }
    }

    boolean haveEnded() {
        return ended;
    }

    /** Commits what the sources hold, and has them refuse more. */
    void shut() {
        closing = true;
        all().forEach(source -> source.shut(Engine.CLOSED));
        all().forEach(SourceWriter::awaitFlush);
    }

    /** The tables come first, so that events which are committed with them see their changes. */
    List<SourceWriter> all() {
        return Stream.concat(tables.values().stream(), sources.values().stream())
                .map(Entry::writer)
                .toList();
    }
}
