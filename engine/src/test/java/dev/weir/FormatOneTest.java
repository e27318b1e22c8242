package dev.weir;

import static dev.weir.Aggregates.approxCountDistinct;
import static dev.weir.Aggregates.approxPercentile;
import static dev.weir.Aggregates.avg;
import static dev.weir.Aggregates.count;
import static dev.weir.Aggregates.countDistinct;
import static dev.weir.Aggregates.first;
import static dev.weir.Aggregates.last;
import static dev.weir.Aggregates.max;
import static dev.weir.Aggregates.min;
import static dev.weir.Aggregates.previous;
import static dev.weir.Aggregates.stddev;
import static dev.weir.Aggregates.sum;
import static dev.weir.Aggregates.wavg;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.model.Render;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The directory was written in format 1, by {@code feed(weir, 0, STORED)} and a close. It is never written again: every
 * later version has to open it as it is.
 */
class FormatOneTest {
    private static final Path STORED_DIRECTORY = Path.of("src/test/resources/format-1");
    private static final int STORED = 120;
    private static final int ALL = 200;
    private static final long START = 1_704_205_800_000_000_000L;

    private final Schema.Builder fields = Schema.builder();
    private final Expr.OfText symbol = fields.text("symbol");
    private final Expr.OfDecimal price = fields.decimal("price");
    private final Expr.OfInteger size = fields.integer("size");
    private final Expr.OfDouble load = fields.real("load");
    private final Expr.OfBoolean buy = fields.bool("buy");
    private final Expr.OfTimestamp sent = fields.timestamp("sent");

    private final List<Query> queries = List.of(
            Query.groupBy(symbol)
                    .sliding(ofSeconds(21), ofSeconds(2))
                    .select(
                            count(),
                            sum(price),
                            sum(size),
                            sum(load),
                            min(price),
                            max(size),
                            max(load),
                            min(symbol),
                            first(price),
                            last(symbol),
                            avg(price),
                            wavg(price, size),
                            stddev(price),
                            approxCountDistinct(size, 4),
                            approxCountDistinct(size),
                            approxPercentile(load, 0.9)),
            Query.groupBy(symbol, buy)
                    .dedupWithinWatermark(size)
                    .sessions(ofSeconds(2))
                    .allowedLateness(ofSeconds(5))
                    .triggerEveryEvent()
                    .select(countDistinct(price), max(sent)),
            Query.groupBy(buy)
                    .dedup(price)
                    .tumbling(ofSeconds(1))
                    .fill(ofSeconds(3))
                    .select(previous(last(price))),
            Query.groupBy(symbol).tumbling(ofSeconds(4)).select(count(), max(price)));

    @TempDir
    Path directory;

    @Test
    void goesOnFromItsSnapshotsAsAnUnbrokenRunWould() throws IOException {
        List<String> unbroken = new ArrayList<>();
        try (Weir weir = builder(unbroken).start()) {
            feed(weir, 0, STORED);
            unbroken.clear();
            feed(weir, STORED, ALL);
            weir.end();
        }

        List<String> resumed = new ArrayList<>();
        try (Weir weir = builder(resumed).journal(copy()).start()) {
            assertThat(resumed).isEmpty();
            feed(weir, (int) weir.source("feed").position().orElseThrow().offset(), ALL);
            weir.end();
        }

        assertThat(resumed).hasSizeGreaterThan(100).containsExactlyInAnyOrderElementsOf(unbroken);
    }

    @Test
    void replaysItsJournal() throws IOException {
        List<String> live = new ArrayList<>();
        try (Weir weir = builder(live).start()) {
            feed(weir, 0, STORED);
        }

        List<String> replayed = new ArrayList<>();
        Path state = copy();
        builder(replayed).replay(state);

        assertThat(StateDirectory.verify(state)).isEmpty();
        assertThat(replayed).hasSizeGreaterThan(100).containsExactlyInAnyOrderElementsOf(live);
    }

    private Weir.Builder builder(List<String> lines) {
        Weir.Builder builder = Weir.builder(fields.build())
                .waiting(Weir.Waiting.THREADLESS)
                .clock(() -> START)
                .delay(ofSeconds(1))
                .source("feed")
                .onWarning(warning -> assertThat(warning).contains("for ever"));
        for (int i = 0; i < queries.size(); i++) {
            Query query = queries.get(i);
            String name = "q" + i;
            builder.query(
                    name,
                    query,
                    row -> lines.add(name + " " + Render.row(query, row)),
                    reject -> lines.add(name + " " + Render.reject(reject)));
        }
        return builder;
    }

    private void feed(Weir weir, int from, int to) {
        Source source = weir.source("feed");
        if (from == 0) {
            source.context("a context");
            source.watermark(START - 10_000_000_000L);
        }
        for (int i = from; i < to; i++) {
            Random random = new Random(i * 0x9E37_79B9_7F4A_7C15L);
            long time = START + (i * 400L - random.nextInt(4_000)) * 1_000_000;
            byte[] raw = ("record " + i).getBytes(UTF_8);
            Event event = source.event(time)
                    .set(
                            symbol,
                            i % 17 == 0
                                    ? null
                                    : List.of("A", "Zürich", "a rather long symbol")
                                            .get(random.nextInt(3)))
                    .set(price, 10_000 + random.nextInt(300), 1 + random.nextInt(3))
                    .set(size, random.nextInt(60))
                    .set(load, random.nextDouble())
                    .set(buy, random.nextBoolean())
                    .set(sent, time - random.nextInt(1000))
                    .raw(raw, 0, raw.length, i + 1L)
                    .offset(i + 1L);
            (i % 41 == 0 ? event.bad(price, "unreadable") : i % 53 == 0 ? event.malformed("cut short") : event).add();
            if (i % 10 == 0 || i % 10 == 9) {
                source.commit();
            }
        }
        weir.drain();
    }

    private Path copy() throws IOException {
        Path copy = directory.resolve("state");
        try (Stream<Path> files = Files.walk(STORED_DIRECTORY)) {
            for (Path file : files.toList()) {
                Files.copy(file, copy.resolve(STORED_DIRECTORY.relativize(file).toString()));
            }
        }
        return copy;
    }
}
