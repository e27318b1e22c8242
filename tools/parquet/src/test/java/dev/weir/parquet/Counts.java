package dev.weir.parquet;

import static dev.weir.Aggregates.count;
import static dev.weir.Aggregates.sum;

import dev.weir.Expr;
import dev.weir.Query;
import dev.weir.Row;
import dev.weir.Schema;
import dev.weir.Sink;
import dev.weir.Source;
import dev.weir.Weir;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.LongStream;

/** A stream whose n-th event has the value n and falls in second n / 2, so that each row is known and unlike any other. */
public final class Counts {
    private static final Schema.Builder FIELDS = Schema.builder();
    private static final Expr.OfInteger VALUE = FIELDS.integer("value");
    private static final Schema SCHEMA = FIELDS.build();

    private Counts() {}

    public static Query query(Query.Mode mode) {
        Query.Builder query = Query.builder().tumbling(Duration.ofSeconds(1)).mode(mode);
        if (mode == Query.Mode.COMPLETE) {
            query.triggerEvery(Duration.ofMillis(20));
        }
        return query.select(count().as("n"), sum(VALUE).toInteger().as("total"));
    }

    /** The rows of so many windows. */
    public static List<String> rows(long windows) {
        return LongStream.range(0, windows).mapToObj(i -> "2|" + (4 * i + 1)).toList();
    }

    /** Goes on from the journal's position until there are so many events. */
    public static void run(Path state, Query query, Sink<Row> sink, long events, boolean ends) {
        try (Weir weir = start(state, query, sink)) {
            feed(weir, events, 0);
            if (ends) {
                weir.end();
            }
        }
    }

    public static Weir start(Path state, Query query, Sink<Row> sink) {
        return Weir.builder(SCHEMA)
                .journal(state)
                .snapshotEvery(Duration.ofMillis(150))
                .source("feed")
                .query("counts", query, sink)
                .start();
    }

    private static void feed(Weir weir, long events, long pauseNanos) {
        Source source = weir.source("feed");
        for (long i = source.position().map(Source.Position::offset).orElse(0L); i < events; i++) {
            source.event(i * 500_000_000).set(VALUE, i).offset(i + 1).add();
            if (i % 7 == 0) {
                source.commit();
                LockSupport.parkNanos(pauseNanos);
            }
        }
        source.commit();
    }

    /** Feeds slowly until this process is killed, or its parent dies. */
    static void feedForEver(Path state, Query query, Sink<Row> sink) {
        var unused = ProcessHandle.current()
                .parent()
                .orElseThrow()
                .onExit()
                .thenRun(() -> Runtime.getRuntime().halt(1));
        feed(start(state, query, sink), Long.MAX_VALUE, 2_000_000);
    }
}
