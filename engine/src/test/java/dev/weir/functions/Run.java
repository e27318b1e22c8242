package dev.weir.functions;

import dev.weir.Event;
import dev.weir.EventStream;
import dev.weir.Expr;
import dev.weir.Query;
import dev.weir.Schema;
import dev.weir.Weir;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Runs a query over a stream with a field of each kind, and keeps its rows and rejects. */
final class Run implements AutoCloseable {
    private static final Schema.Builder FIELDS = Schema.builder();
    static final Expr.OfText TEXT = FIELDS.text("text");
    static final Expr.OfText OTHER = FIELDS.text("other");
    static final Expr.OfInteger N = FIELDS.integer("n");
    static final Expr.OfDecimal PRICE = FIELDS.decimal("price");
    static final Expr.OfDouble X = FIELDS.real("x");
    static final Expr.OfDouble Y = FIELDS.real("y");
    static final EventStream EVENTS = EventStream.named("events", FIELDS.build());

    final List<List<Object>> rows = new ArrayList<>();
    final List<String> rejects = new ArrayList<>();

    /** Of the last reject. */
    Duration lateBy = Duration.ZERO;

    private final Weir.Builder engine;
    private Weir weir;

    /** It has a journal if it is given a directory. */
    Run(Query query, EventStream stream, Path state) {
        engine = Weir.builder(List.of(stream))
                .waiting(Weir.Waiting.THREADLESS)
                .clock(() -> Long.MAX_VALUE - 1)
                .source("in", stream)
                .query(
                        "q",
                        query,
                        row -> rows.add(query.columns().stream().map(row::value).toList()),
                        reject -> {
                            rejects.add(reject.toString());
                            lateBy = Duration.ofNanos(reject.lateBy());
                        });
        weir = (state == null ? engine : engine.journal(state)).start();
    }

    Run(Query query) {
        this(query, EVENTS, null);
    }

    static long nanos(String time) {
        return nanos(OffsetDateTime.parse(time).toInstant());
    }

    static long nanos(Instant time) {
        return Duration.between(Instant.EPOCH, time).toNanos();
    }

    static Instant instant(String time) {
        return OffsetDateTime.parse(time).toInstant();
    }

    /** Adds an event to the batch that the next {@link #commit} sends. */
    Run stage(long time, Consumer<Event> fields) {
        Event event = weir.source("in").event(time);
        fields.accept(event);
        event.add();
        return this;
    }

    Run commit() {
        weir.source("in").commit();
        weir.drain();
        return this;
    }

    Run send(String time) {
        return stage(nanos(time), event -> {}).commit();
    }

    /** Closes the engine, which takes a snapshot, and goes on from that. */
    void restart() {
        commit();
        weir.close();
        weir = engine.start();
    }

    List<List<Object>> end() {
        commit();
        weir.end();
        return rows;
    }

    @Override
    public void close() {
        weir.close();
    }
}
