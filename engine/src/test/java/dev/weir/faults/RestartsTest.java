package dev.weir.faults;

import static dev.weir.Aggregates.count;
import static dev.weir.faults.Feeds.FEED;
import static dev.weir.faults.Feeds.ID;
import static dev.weir.faults.Feeds.TEXT;
import static dev.weir.faults.Feeds.echo;
import static dev.weir.faults.Feeds.send;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.Aggregates;
import dev.weir.Aggregator;
import dev.weir.ExactlyOnceSink;
import dev.weir.Expr;
import dev.weir.Query;
import dev.weir.ResultTable;
import dev.weir.Row;
import dev.weir.Source;
import dev.weir.StateDirectory;
import dev.weir.Values;
import dev.weir.Weir;
import dev.weir.WeirException;
import dev.weir.journal.Store;
import dev.weir.journal.Stores;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** What a restart must bring back, refuse or warn of. */
class RestartsTest {
    private final List<String> warnings = new ArrayList<>();

    @TempDir
    Path directory;

    private Weir.Builder engine() {
        return Feeds.engine()
                .journal(directory)
                .waiting(Weir.Waiting.THREADLESS)
                .onWarning(warnings::add);
    }

    static Stream<Query> tablesThatTheStateHolds() {
        return Stream.of(
                Query.groupBy(ID).triggerEveryEvent().select(ID, count()),
                Query.groupBy(ID).tumbling(ofDays(1)).triggerEveryEvent().select(ID, count()),
                Query.groupBy(ID).sessions(ofDays(1)).triggerEveryEvent().select(ID, count()),
                Query.groupBy(ID).mode(Query.Mode.COMPLETE).select(ID, count()));
    }

    @ParameterizedTest
    @MethodSource("tablesThatTheStateHolds")
    void aResultTableIsFilledFromTheStateWhereRetentionTookTheJournal(Query query) {
        List<String> before = runPastRetention(query);

        ResultTable table = restart(query);
        assertThat(before).hasSize(100);
        assertThat(texts(table)).containsExactlyInAnyOrderElementsOf(before);
        assertThat(warnings).isEmpty();
        assertThat(table.isComplete()).isTrue();
    }

    @Test
    void closedWindowsThatLatenessKeepsComeBack() {
        Query query = Query.groupBy(ID)
                .sliding(ofSeconds(60), ofSeconds(10))
                .allowedLateness(ofDays(1))
                .select(ID, count());
        List<String> before = runPastRetention(query);

        assertThat(texts(restart(query))).hasSizeGreaterThan(600).containsExactlyInAnyOrderElementsOf(before);
    }

    @Test
    void aResultTableSaysSoWhenClosedRowsAreGone() {
        Query query = Query.groupBy(ID).tumbling(ofSeconds(10)).select(ID, count());
        List<String> before = runPastRetention(query);

        ResultTable table = restart(query);
        assertThat(texts(table)).hasSizeLessThan(before.size()).isSubsetOf(before);
        assertThat(warnings).singleElement().asString().contains("query 'q' is incomplete");
        assertThat(table.isComplete()).isFalse();
    }

    /** A hundred keys come once, and then only the first, until retention has deleted the start. */
    private List<String> runPastRetention(Query query) {
        ResultTable table = new ResultTable(query);
        AtomicLong clock = new AtomicLong();
        try (Weir weir = engine().query("q", query, table)
                .clock(clock::get)
                .retainBytes(1 << 17)
                .start()) {
            Source feed = weir.source(FEED);
            for (int second = 0; second < 1000; second++) {
                clock.addAndGet(SECONDS.toNanos(1));
                feed.event(clock.get())
                        .set(ID, second < 100 ? second : 0)
                        .set(TEXT, "x".repeat(1000))
                        .add();
                feed.commit();
                weir.poll();
            }
        }
        assertThat(StateDirectory.describe(directory)).doesNotContain("records 1 to");
        return texts(table);
    }

    private ResultTable restart(Query query) {
        ResultTable table = new ResultTable(query);
        engine().query("q", query, table)
                .clock(() -> SECONDS.toNanos(1000))
                .retainBytes(1 << 17)
                .start()
                .close();
        return table;
    }

    private static List<String> texts(ResultTable table) {
        return table.rows().stream().map(row -> row.windowStart() + " " + row).toList();
    }

    /** Counts events in its last word. */
    private record Tally(int words, int version) implements Aggregator.OfInteger {
        @Override
        public void add(long[] state, int at, Values event) {
            state[at + words - 1]++;
        }

        @Override
        public void merge(long[] state, int into, int from) {
            state[into + words - 1] += state[from + words - 1];
        }

        @Override
        public long result(long[] state, int at) {
            return state[at + words - 1];
        }
    }

    private Weir.Builder tallying(Tally tally, List<Long> results) {
        Expr.OfInteger total = Aggregates.custom("tally", tally);
        return engine().query(
                        "q", Query.builder().tumbling(ofDays(1)).select(total), row -> results.add(row.get(total)));
    }

    @ParameterizedTest
    @CsvSource({"1, 1", "3, 1", "2, 2"})
    void anAggregatorOfAnotherWidthOrVersionIsRefused(int words, int version) {
        List<Long> results = new ArrayList<>();
        try (Weir weir = tallying(new Tally(2, 1), results).start()) {
            send(weir.source(FEED), 0, 2);
        }

        assertThatThrownBy(() -> tallying(new Tally(words, version), results).start())
                .isInstanceOf(WeirException.class)
                .hasMessageContaining(
                        "was tally (2 words, version 1), now tally (" + words + " words, version " + version);
        try (Weir weir = tallying(new Tally(2, 1), results).start()) {
            weir.end();
        }
        assertThat(results).containsExactly(2L);
    }

    @Test
    void aSnapshotThatIsNotReadToItsEndIsRefused() {
        try (Weir weir = tallying(new Tally(2, 1), new ArrayList<>()).start()) {
            send(weir.source(FEED), 0, 2);
        }
        try (Store store = Stores.open(directory)) {
            long sequence = store.snapshots().list("query-0").get(0);
            store.snapshots().write("query-0", sequence, false, out -> {
                try (InputStream in = store.snapshots().read("query-0", sequence)) {
                    in.transferTo(out);
                }
                out.write(2);
            });
        }

        assertThatThrownBy(() -> tallying(new Tally(2, 1), new ArrayList<>()).start())
                .hasMessageContaining("does not fit that query");
    }

    @Test
    void aSourceThatIsLeftOutIsWarnedOfAndCanBeEnded() {
        Query query = Query.builder().tumbling(ofSeconds(1)).select(count());
        List<Long> counts = new ArrayList<>();
        engine().source("old").query("q", query, row -> {}).start().close();

        try (Weir weir =
                engine().query("q", query, row -> counts.add(row.get(count()))).start()) {
            assertThat(warnings).singleElement().asString().contains("'old'", "holds the watermark back", ".end()");
            send(weir.source(FEED), 0, 3);
            weir.source("old").end();
        }
        assertThat(counts).containsExactly(1L, 1L);
        engine().query("q", query, row -> {}).start().close();
        assertThat(warnings).hasSize(1);
    }

    @Test
    void theGreatestTimeLeavesOutEventsFromTheFuture() {
        Weir.Builder builder = echo(row -> {}).journal(directory).clock(() -> 0).maxAhead(ofSeconds(10));
        try (Weir weir = builder.start()) {
            Source feed = weir.source(FEED);
            send(feed, 11, 12);
            assertThat(feed.greatestTime()).isEmpty();
            feed.event(SECONDS.toNanos(10)).add();
            send(feed, 12, 13);
            assertThat(feed.greatestTime()).hasValue(SECONDS.toNanos(10));
        }
        try (Weir weir = builder.start()) {
            assertThat(weir.source(FEED).greatestTime()).hasValue(SECONDS.toNanos(10));
        }
    }

    @Test
    void snapshotsThatTakeLongerThanTheirIntervalLeaveTheQueryMostOfItsTime() {
        AtomicLong clock = new AtomicLong();
        AtomicLong snapshots = new AtomicLong();
        // Each snapshot first commits the sink, which here stands for all that makes it slow.
        ExactlyOnceSink<Row> slow = new ExactlyOnceSink<>() {
            @Override
            public void accept(Row row) {}

            @Override
            public long committed() {
                return 0;
            }

            @Override
            public void commit(long number) {
                snapshots.incrementAndGet();
                clock.addAndGet(SECONDS.toNanos(10));
            }

            @Override
            public Duration commitInterval() {
                return ofDays(1);
            }
        };
        try (Weir weir = engine().query("q", Feeds.ECHO, slow)
                .clock(clock::get)
                .snapshotEvery(ofSeconds(1))
                .start()) {
            for (int second = 0; second < 400; second++) {
                clock.addAndGet(SECONDS.toNanos(1));
                send(weir.source(FEED), second, second + 1);
                weir.poll();
            }
            assertThat(snapshots.get()).isBetween(9L, 11L);
        }
    }
}
