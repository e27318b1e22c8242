package dev.weir.jdbc;

import static dev.weir.Aggregates.count;
import static dev.weir.Aggregates.sum;
import static dev.weir.Expressions.literal;
import static dev.weir.Expressions.windowStart;

import dev.weir.Expr;
import dev.weir.Query;
import dev.weir.Row;
import dev.weir.Schema;
import dev.weir.Sink;
import dev.weir.Source;
import dev.weir.Weir;
import java.nio.file.Path;
import java.time.Duration;
import java.util.SplittableRandom;
import java.util.concurrent.locks.LockSupport;

/** A fixed stream, a query for each mode, and a process that runs them until it is killed. */
final class Feed {
    static final int EVENTS = 6_000;
    private static final Schema.Builder FIELDS = Schema.builder();
    static final Expr.OfText KEY = FIELDS.text("k");
    static final Expr.OfDecimal VALUE = FIELDS.decimal("v");
    static final Schema SCHEMA = FIELDS.build();

    private Feed() {}

    static Query query(Query.Mode mode) {
        var query = Query.groupBy(KEY).mode(mode);
        switch (mode) {
            case APPEND -> query.tumbling(Duration.ofSeconds(1));
            case UPDATE ->
                query.sessions(Duration.ofMillis(60))
                        .having(count().lessThan(literal(4)))
                        .triggerEveryEvent();
            case COMPLETE -> query.tumbling(Duration.ofSeconds(10)).triggerEvery(Duration.ofMillis(50));
        }
        return query.select(
                windowStart().as("start"), KEY, count().as("n"), sum(VALUE).as("total"));
    }

    static Weir.Builder engine(Query query, Sink<Row> sink) {
        return Weir.builder(SCHEMA).delay(Duration.ofMillis(200)).source("s").query("q", query, sink);
    }

    /** Goes on from where the source stopped. */
    static void write(Source source, int until, long pauseNanos) {
        for (long i = source.position().map(Source.Position::offset).orElse(0L); i < until; i++) {
            var random = new SplittableRandom(i);
            int key = random.nextInt(6);
            source.event((i * 10 + random.nextInt(150)) * 1_000_000)
                    .set(KEY, key == 0 ? null : key == 1 ? "null" : "k'" + key)
                    .set(VALUE, random.nextInt(100_000), 2)
                    .offset(i + 1)
                    .add();
            if (i % 10 == 0) {
                source.commit();
                LockSupport.parkNanos(pauseNanos);
            }
        }
        source.commit();
    }

    static void finish(Weir.Builder engine) {
        try (var weir = engine.start()) {
            if (!weir.hasEnded()) {
                write(weir.source("s"), EVENTS, 0);
                weir.end();
            }
        }
    }

    /** Takes the arguments of {@link #allModes}, and never ends. */
    public static void main(String[] args) throws InterruptedException {
        try (var weir = allModes(args[0], args[1], Path.of(args[2])).start()) {
            System.out.println("started");
            write(weir.source("s"), EVENTS, 4_000_000);
            Thread.currentThread().join();
        }
    }

    static Weir.Builder allModes(String url, String prefix, Path state) {
        var engine = Weir.builder(SCHEMA).delay(Duration.ofMillis(200)).source("s");
        for (var mode : Query.Mode.values()) {
            engine.query(
                    mode.name(), query(mode), JdbcOutput.to(url, prefix + mode).sink(query(mode)));
        }
        return engine.journal(state).snapshotEvery(Duration.ofMillis(300));
    }
}
