package dev.weir.kafka;

import static dev.weir.Aggregates.count;
import static dev.weir.Aggregates.sum;

import dev.weir.Expr;
import dev.weir.Query;
import dev.weir.Row;
import dev.weir.Schema;
import dev.weir.Sink;
import dev.weir.Weir;
import dev.weir.formats.read.Binding;
import dev.weir.formats.read.InputOptions;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/** The tests' stream, and a process that takes it from one topic to another. */
final class Pipeline {
    private static final Schema.Builder FIELDS = Schema.builder();
    static final Expr.OfText KEY = FIELDS.text("k");
    static final Expr.OfDecimal VALUE = FIELDS.decimal("v");
    static final Schema SCHEMA = FIELDS.build();
    static final Binding BINDING =
            Binding.builder().time("time").field(KEY, "k").field(VALUE, "v").build();
    static final Query EVENTS = Query.builder().select(KEY, VALUE);
    /** With no delay many events are late, so its rows depend on the order in which partitions are read. */
    static final Query SUMS = Query.groupBy(KEY)
            .tumbling(Duration.ofSeconds(5))
            .select(KEY, count().as("n"), sum(VALUE).as("total"));

    private Pipeline() {}

    static Weir.Builder engine(Query query, Sink<Row> sink, Path state) {
        return Weir.builder(SCHEMA).journal(state).query("q", query, sink);
    }

    static InputOptions.Builder options(InputOptions.Mode mode) {
        return InputOptions.builder().mode(mode).onWarning(warning -> {});
    }

    static void feed(Topic topic, InputOptions.Builder options, Weir.Builder engine) {
        try (var input = KafkaInput.open(topic, options.build());
                var weir = engine.source(input.sourceName()).start()) {
            input.feed(weir, BINDING);
        }
    }

    /** Takes two topics and a state directory. Its clock is slow to read, so that a kill finds it at work. */
    public static void main(String[] args) {
        var engine = engine(SUMS, KafkaOutput.to(Topic.at(args[1])).sink(SUMS), Path.of(args[2]));
        engine.snapshotEvery(Duration.ofMillis(300)).clock(() -> {
            if (Thread.currentThread().getName().equals("main")) {
                LockSupport.parkNanos(20_000_000);
            }
            return System.currentTimeMillis() * 1_000_000;
        });
        feed(Topic.at(args[0]), options(InputOptions.Mode.FOLLOW), engine);
    }
}
