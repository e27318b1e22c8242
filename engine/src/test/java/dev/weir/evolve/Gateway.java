package dev.weir.evolve;

import static java.time.Duration.ofSeconds;

import dev.weir.Aggregates;
import dev.weir.Event;
import dev.weir.Expr;
import dev.weir.Query;
import dev.weir.Schema;
import dev.weir.Source;
import dev.weir.Weir;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.LongStream;

/** One day's version of a program: its fields, in some order. An event at second t has the key t % 2, and t as each number. */
final class Gateway {
    static final long SECOND = 1_000_000_000L;

    final Schema schema;
    private final Map<String, Expr.OfInteger> fields = new LinkedHashMap<>();

    Gateway(String... names) {
        Schema.Builder builder = Schema.builder();
        for (String name : names) {
            fields.put(name, builder.integer(name));
        }
        schema = builder.build();
    }

    Expr.OfInteger field(String name) {
        return fields.get(name);
    }

    Weir.Builder engine() {
        return Weir.builder(schema).source("feed").onFailure(failure -> {}).onWarning(warning -> {});
    }

    /** The sum of a field in windows of so many seconds. */
    Query sums(String field, int seconds) {
        return windows(seconds).select(Aggregates.sum(field(field)));
    }

    Query.Builder windows(int seconds) {
        return Query.builder().tumbling(ofSeconds(seconds));
    }

    void send(Source source, long... seconds) {
        for (long second : seconds) {
            Event event = source.event(second * SECOND);
            fields.forEach((name, field) -> event.set(field, name.equals("key") ? second % 2 : second));
            byte[] raw = Long.toString(second).getBytes(StandardCharsets.UTF_8);
            event.raw(raw, 0, raw.length, second).offset(second + 1).add();
            source.commit();
        }
    }

    /** Sends the seconds from where the source stands up to, but not including, this one. */
    void sendUpTo(Weir weir, long end) {
        Source source = weir.source("feed");
        send(
                source,
                LongStream.range(source.position().map(Source.Position::offset).orElse(0L), end)
                        .toArray());
    }

    void run(Weir.Builder engine, long end) {
        try (Weir weir = engine.start()) {
            sendUpTo(weir, end);
        }
    }
}
