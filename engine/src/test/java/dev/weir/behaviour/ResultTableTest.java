package dev.weir.behaviour;

import static dev.weir.Aggregates.count;
import static dev.weir.behaviour.Trades.FEED;
import static dev.weir.behaviour.Trades.PRICE;
import static dev.weir.behaviour.Trades.SYMBOL;
import static dev.weir.behaviour.Trades.at;
import static dev.weir.behaviour.Trades.send;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.Query;
import dev.weir.ResultTable;
import dev.weir.Weir;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ResultTableTest {
    private static final Query COUNTS = Query.builder().tumbling(ofSeconds(10)).select(count());

    private static List<Long> counts(ResultTable table) {
        return table.rows().stream().map(row -> row.get(count())).toList();
    }

    @Test
    void itAppliesRevisionsAndDeletions() {
        Query query = Query.builder()
                .sessions(ofSeconds(5))
                .allowedLateness(ofMinutes(1))
                .select(count());
        ResultTable table = new ResultTable(query);
        try (Weir weir = Trades.threadless().query("q", query, table).start()) {
            send(weir, 2, 11, 25);
            assertThat(counts(table)).containsExactly(1L, 1L);
            send(weir, 7, 8);
            assertThat(counts(table)).containsExactly(4L);
        }
    }

    @Test
    void decimalKeysOfOneValueShareARow() {
        Query query = Query.groupBy(PRICE).triggerEveryEvent().select(count());
        ResultTable table = new ResultTable(query);
        try (Weir weir = Trades.threadless().query("q", query, table).start()) {
            at(weir.source(FEED), 1).set(PRICE, 150, 2).add();
            at(weir.source(FEED), 2).set(PRICE, 15, 1).add();
            weir.end();
        }
        assertThat(counts(table)).containsExactly(2L);
    }

    @Test
    void aLimitKeepsTheNewestRows() {
        ResultTable table = new ResultTable(COUNTS, 2);
        try (Weir weir = Trades.threadless().query("q", COUNTS, table).start()) {
            send(weir, 1, 11, 12, 21, 22, 23, 31);
        }
        assertThat(counts(table)).containsExactly(2L, 3L);
    }

    @Test
    void itIsFilledAgainAfterARestart(@TempDir Path state) {
        try (Weir weir = Trades.threaded()
                .journal(state)
                .query("q", COUNTS, new ResultTable(COUNTS))
                .start()) {
            send(weir, 1, 11, 12);
        }
        ResultTable table = new ResultTable(COUNTS);
        try (Weir weir =
                Trades.threaded().journal(state).query("q", COUNTS, table).start()) {
            weir.end();
        }
        assertThat(counts(table)).containsExactly(1L, 2L);
    }

    @Test
    void anotherThreadSeesOnlyWholeBatches() {
        long commits = 2000;
        Query query = Query.groupBy(SYMBOL)
                .mode(Query.Mode.COMPLETE)
                .triggerEveryEvent()
                .select(count());
        ResultTable table = new ResultTable(query);
        try (Weir weir = Trades.threaded().query("q", query, table).start()) {
            CompletableFuture<Void> feed = CompletableFuture.runAsync(() -> {
                for (int i = 0; i < commits; i++) {
                    at(weir.source(FEED), i).set(SYMBOL, "bid").add();
                    at(weir.source(FEED), i).set(SYMBOL, "ask").add();
                    weir.source(FEED).commit();
                }
                weir.drain();
            });
            while (!feed.isDone()) {
                List<Long> seen = counts(table);
                assertThat(seen.isEmpty() || seen.equals(List.of(seen.get(0), seen.get(0))))
                        .as("%s", seen)
                        .isTrue();
            }
            feed.join();
        }
        assertThat(counts(table)).containsExactly(commits, commits);
    }
}
