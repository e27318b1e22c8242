package dev.weir.behaviour;

import static dev.weir.Aggregates.count;
import static dev.weir.Aggregates.sum;
import static dev.weir.behaviour.Trades.FEED;
import static dev.weir.behaviour.Trades.PRICE;
import static dev.weir.behaviour.Trades.at;
import static dev.weir.behaviour.Trades.into;
import static dev.weir.behaviour.Trades.send;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.Query;
import dev.weir.Row;
import dev.weir.Sink;
import dev.weir.Source;
import dev.weir.Weir;
import dev.weir.WeirException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class SinksTest {
    private static final Query COUNTS = Query.builder().tumbling(ofSeconds(10)).select(count());

    private final List<String> rows = new ArrayList<>();

    @TempDir
    Path state;

    @ParameterizedTest
    @EnumSource(Weir.Waiting.class)
    void queriesShareAStreamButNotItsRejects(Weir.Waiting waiting) {
        Query totals = Query.builder().sessions(ofSeconds(5)).select(sum(PRICE));
        List<String> totalRows = new ArrayList<>();
        List<String> rejects = new ArrayList<>();
        try (Weir weir = Trades.threaded()
                .waiting(waiting)
                .journal(state)
                .query("counts", COUNTS, into(rows, COUNTS))
                .query("totals", totals, into(totalRows, totals))
                .onReject(reject -> rejects.add(reject.query() + " " + reject.reason() + " " + reject.detail()))
                .start()) {
            at(weir.source(FEED), 1).set(PRICE, 2, 0).add();
            at(weir.source(FEED), 3).bad(PRICE, "not a number").add();
            at(weir.source(FEED), 12).set(PRICE, 5, 0).add();
            weir.end();
        }
        assertThat(rows).containsExactly("closed 0..10 2", "closed 10..20 1");
        assertThat(totalRows).containsExactly("closed 1..1 2", "closed 12..12 5");
        assertThat(rejects)
                .singleElement()
                .asString()
                .startsWith("totals BAD_VALUE")
                .contains("not a number");
    }

    @Test
    void batchIdsRiseAndAreTheSameOnReplay() {
        Batches live = new Batches();
        try (Weir weir =
                Trades.threaded().journal(state).query("q", COUNTS, live).start()) {
            send(weir, 1, 2, 11, 12, 25);
            weir.end();
        }
        Batches replayed = new Batches();
        Trades.threaded().query("q", COUNTS, replayed).replay(state);

        assertThat(live.ids).hasSize(3).isSorted().doesNotHaveDuplicates().isEqualTo(replayed.ids);
        assertThat(List.of(live.closes, replayed.closes)).containsOnly(1);
    }

    @ParameterizedTest
    @EnumSource(Weir.Waiting.class)
    void aSinkThatThrowsStopsTheEngineAndLosesNoRow(Weir.Waiting waiting) {
        IOException full = new IOException("no space left");
        List<WeirException> failures = new CopyOnWriteArrayList<>();
        try (Weir weir = Trades.threaded()
                .waiting(waiting)
                .journal(state)
                .onFailure(failures::add)
                .query("q", COUNTS, row -> {
                    throw full;
                })
                .start()) {
            assertThatThrownBy(() -> send(weir, 1, 11))
                    .isInstanceOf(WeirException.class)
                    .hasRootCause(full);
            assertThatThrownBy(() -> send(weir, 12)).isInstanceOf(WeirException.class);
        }
        assertThat(failures)
                .singleElement()
                .extracting(Throwable::getMessage)
                .asString()
                .contains("no space left");

        try (Weir weir = Trades.threaded()
                .journal(state)
                .query("q", COUNTS, into(rows, COUNTS))
                .start()) {
            weir.end();
        }
        assertThat(rows).containsExactly("closed 0..10 1", "closed 10..20 1");
    }

    @Test
    void withAJournalAStuckSinkHoldsNoSourceBack() {
        CountDownLatch stuck = new CountDownLatch(1);
        List<Long> starts = new ArrayList<>();
        int commits = 20_000;
        try (Weir weir = Trades.threaded()
                .journal(state)
                .query("q", COUNTS, blockedBy(stuck, starts))
                .start()) {
            try {
                for (int i = 0; i < commits; i++) {
                    at(weir.source(FEED), 10L * i).add();
                    weir.source(FEED).commit();
                }
                assertThat(weir.metrics().queries().get(0).lag()).isGreaterThan(commits / 2);
            } finally {
                stuck.countDown();
            }
            weir.end();
        }
        assertThat(starts).isEqualTo(windowStarts(commits));
    }

    @Test
    void withoutOneAFullRingIsReportedAndKeepsTheEvents() {
        CountDownLatch stuck = new CountDownLatch(1);
        List<Long> starts = new ArrayList<>();
        int added = 0;
        try (Weir weir =
                Trades.threaded().query("q", COUNTS, blockedBy(stuck, starts)).start()) {
            Source feed = weir.source(FEED);
            try {
                do {
                    at(feed, 10L * added++).add();
                    assertThat(added).as("commits before the ring is full").isLessThan(1 << 20);
                } while (feed.tryCommit());
            } finally {
                stuck.countDown();
            }
            weir.end();
        }
        assertThat(starts).isEqualTo(windowStarts(added));
    }

    @Test
    void aThreadlessEngineWithoutAJournalTakesMoreThanItsRingHolds() {
        try (Weir weir =
                Trades.threadless().query("q", COUNTS, into(rows, COUNTS)).start()) {
            send(weir, new long[20_000]);
            weir.end();
        }
        assertThat(rows).containsExactly("closed 0..10 20000");
    }

    private static Sink<Row> blockedBy(CountDownLatch latch, List<Long> starts) {
        return row -> {
            latch.await();
            starts.add(row.windowStart());
        };
    }

    private static List<Long> windowStarts(int windows) {
        return LongStream.range(0, windows)
                .map(i -> i * 10_000_000_000L)
                .boxed()
                .toList();
    }

    private static final class Batches implements Sink<Row> {
        final List<Long> ids = new ArrayList<>();
        int closes;

        @Override
        public void accept(Row row) {}

        @Override
        public void endBatch(long batchId) {
            ids.add(batchId);
        }

        @Override
        public void close() {
            closes++;
        }
    }
}
