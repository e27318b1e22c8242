package dev.weir.faults;

import static dev.weir.Aggregates.count;
import static dev.weir.faults.Feeds.ECHO;
import static dev.weir.faults.Feeds.FEED;
import static dev.weir.faults.Feeds.ID;
import static dev.weir.faults.Feeds.TEXT;
import static dev.weir.faults.Feeds.echo;
import static dev.weir.faults.Feeds.engine;
import static dev.weir.faults.Feeds.ids;
import static dev.weir.faults.Feeds.inBackground;
import static dev.weir.faults.Feeds.into;
import static dev.weir.faults.Feeds.send;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.Event;
import dev.weir.Expr;
import dev.weir.Query;
import dev.weir.Row;
import dev.weir.Schema;
import dev.weir.Sink;
import dev.weir.Source;
import dev.weir.Weir;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Many threads, slow sinks and large records. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class LoadTest {
    private static final int SOURCES = 3;

    @TempDir
    Path state;

    @ParameterizedTest
    @CsvSource({"false, PROCESS, 4000", "true, PROCESS, 4000", "true, POWER, 200"})
    void everyQuerySeesEveryEventOnceAndInOneOrder(boolean journaled, Weir.Durability durability, int each)
            throws Exception {
        Ledger fast = new Ledger();
        List<Long> slow = new ArrayList<>();
        Weir.Builder builder = echo(fast)
                .idle(ofMillis(10))
                .durability(durability)
                .query("slow", ECHO, row -> {
                    slow.add(row.get(ID));
                    if (slow.size() % 500 == 0) {
                        Thread.sleep(5);
                    }
                });
        try (Weir weir = (journaled ? builder.journal(state).snapshotEvery(ofMillis(20)) : builder).start()) {
            List<Future<Source>> writers = IntStream.range(0, SOURCES)
                    .mapToObj(index -> inBackground(() -> write(weir, index, each)))
                    .toList();
            for (Future<Source> writer : writers) {
                assertThat(writer.get().hasEnded()).isTrue();
            }
        }
        assertThat(slow).isEqualTo(fast.ids);
        for (long index = 0; index < SOURCES; index++) {
            long source = index;
            assertThat(slow.stream().filter(id -> id / each == source).toList())
                    .isEqualTo(ids(index * each, (index + 1) * each));
        }
        if (journaled) {
            List<Long> replayed = new ArrayList<>();
            echo(into(replayed)).replay(state);
            assertThat(replayed).isEqualTo(slow);
        }
    }

    private static Source write(Weir weir, int index, int events) {
        Random random = new Random(index);
        String large = "x".repeat(300_000);
        Source source = weir.addSource("writer " + index);
        for (long id = (long) index * events; id < (index + 1L) * events; id++) {
            source.event(0)
                    .set(ID, id)
                    .set(TEXT, random.nextInt(200) == 0 ? large : "")
                    .add();
            source.commit();
            if (random.nextInt(1000) == 0) {
                weir.drain();
            }
        }
        source.end();
        return source;
    }

    @Test
    void aQueryThatAStuckOneHoldsBackPassesOnWhatItHas() throws Exception {
        CountDownLatch written = new CountDownLatch(1);
        CountDownLatch flushed = new CountDownLatch(1);
        Sink<Row> buffering = new Sink<>() {
            @Override
            public void accept(Row row) throws InterruptedException {
                written.await();
            }

            @Override
            public void flush() {
                flushed.countDown();
            }
        };
        try (Weir weir = echo(buffering)
                .query("stuck", ECHO, row -> flushed.await())
                .journal(state)
                .start()) {
            send(weir.source(FEED), 0, 1000);
            written.countDown();
            assertThat(flushed.await(20, TimeUnit.SECONDS)).isTrue();
        }
    }

    @Test
    void theLongestTextsSurviveASnapshotAndALongerOneIsRefusedAlone() {
        Query counts = Query.groupBy(TEXT).select(TEXT, count());
        String longest = "é".repeat(Event.MAX_BYTES / 2);
        List<String> rows = new ArrayList<>();
        Sink<Row> sink = row -> rows.add(String.valueOf(row.value(TEXT)).length() + " " + row.get(count()));
        for (int run = 0; run < 2; run++) {
            try (Weir weir = engine().journal(state)
                    .clock(() -> 0)
                    .query("counts", counts, sink)
                    .start()) {
                Source feed = weir.source(FEED);
                feed.event(0).set(TEXT, "x".repeat(60_000)).add();
                assertThatThrownBy(() -> feed.event(0).set(TEXT, longest + "x")).hasMessageContaining("at most");
                feed.event(0).set(TEXT, longest).add();
                if (run == 1) {
                    weir.end();
                }
            }
        }
        assertThat(rows).containsExactlyInAnyOrder("60000 2", longest.length() + " 2");
    }

    @Test
    void theWidestSchemaKeepsEveryValue() {
        Schema.Builder wide = Schema.builder();
        List<Expr.OfDecimal> fields = IntStream.range(0, Schema.MAX_FIELDS)
                .mapToObj(i -> wide.decimal("f" + i))
                .toList();
        Query all = Query.builder().select(fields.toArray(new Expr[0]));
        Random written = new Random(1);
        Random read = new Random(1);
        AtomicLong equal = new AtomicLong();
        Sink<Row> sink = row -> fields.forEach(field -> equal.addAndGet(
                BigDecimal.valueOf(read.nextLong(), 2).compareTo((BigDecimal) row.value(field)) == 0 ? 1 : 0));
        try (Weir weir = Weir.builder(wide.build())
                .journal(state)
                .query("all", all, sink)
                .start()) {
            Source feed = weir.addSource(FEED);
            for (int i = 0; i < 100; i++) {
                Event event = feed.event(0);
                fields.forEach(field -> event.set(field, written.nextLong(), 2));
                event.add();
            }
        }
        assertThat(equal).hasValue(100L * Schema.MAX_FIELDS);
    }
}
