package dev.weir.behaviour;

import static dev.weir.Aggregates.count;
import static dev.weir.Aggregates.countDistinct;
import static dev.weir.Aggregates.custom;
import static dev.weir.Aggregates.last;
import static dev.weir.Aggregates.sum;
import static dev.weir.Expressions.computeInteger;
import static dev.weir.Expressions.eventTime;
import static dev.weir.Expressions.literal;
import static dev.weir.Expressions.windowEnd;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofNanos;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.Aggregator;
import dev.weir.EventStream;
import dev.weir.Expr;
import dev.weir.Lookup;
import dev.weir.NamedQuery;
import dev.weir.Query;
import dev.weir.Relation;
import dev.weir.Row;
import dev.weir.Schema;
import dev.weir.Source;
import dev.weir.Values;
import dev.weir.Weir;
import dev.weir.WeirException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.agrona.DirectBuffer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** The model's tests cover the kinds of key and most windows. These cover the rest. */
class LookupTest {
    private static final Schema.Builder FIELDS = Schema.builder();
    private static final Expr.OfInteger ACCOUNT = FIELDS.integer("account");
    private static final Expr.OfText DESK = FIELDS.text("desk");
    private static final Expr.OfInteger SIZE = FIELDS.integer("size");
    private static final EventStream STREAM = EventStream.named("orders", FIELDS.build());
    private static final String LONG_NAME = "the desk in Zürich";
    private static final Expr.OfInteger ORDERS = count();
    private static final Expr.OfDecimal VOLUME = sum(SIZE);
    private static final Expr.OfText LAST_DESK = last(DESK);

    private final List<String> rows = new ArrayList<>();

    private Weir.Builder engine(Query query) {
        return Weir.builder(List.of(STREAM))
                .waiting(Weir.Waiting.THREADLESS)
                .source("orders")
                .query("limits", query, row -> rows.add(row.toString()));
    }

    private static void add(Source source, long time, long account, long size) {
        source.event(time)
                .set(ACCOUNT, account)
                .set(DESK, LONG_NAME)
                .set(SIZE, size)
                .add();
    }

    private static void order(Weir weir, long time, long account, long size) {
        add(weir.source("orders"), time, account, size);
        weir.source("orders").commit();
        weir.drain();
    }

    @Test
    void aTrailingWindowMovesWithTheEventsOfOtherKeys() {
        Query query =
                Query.groupBy(ACCOUNT).sliding(ofNanos(1000), ofNanos(100)).select(ORDERS, VOLUME);
        try (Weir weir = engine(query).delay(ofNanos(5000)).start()) {
            Lookup lookup = weir.lookup("limits").key(ACCOUNT, 42);
            assertThat(lookup.find()).isNull();
            order(weir, 50, 42, 1);
            order(weir, 950, 42, 2);
            Row row = lookup.find();
            order(weir, 1000, 7, 4);

            assertThat(row).hasToString("count()=2, sum(size)=3");
            assertThat(List.of(row.windowStart(), row.windowEnd())).containsExactly(0L, 1000L);
            assertThat(lookup.find()).hasToString("count()=1, sum(size)=2");
            order(weir, 1900, 7, 4);
            assertThat(lookup.find()).isNull();
        }
    }

    @Test
    void aBarIsFoundUntilItIsFull() {
        try (Weir weir = engine(
                        Query.groupBy(ACCOUNT).bars(SIZE, BigDecimal.TEN).select(VOLUME))
                .start()) {
            Lookup lookup = weir.lookup("limits").key(ACCOUNT, 1);
            order(weir, 1, 1, 4);
            order(weir, 2, 1, 5);
            order(weir, 3, 2, 1);
            assertThat(lookup.find()).hasToString("sum(size)=9");
            assertThat(lookup.find().windowStart()).isEqualTo(1);
            order(weir, 4, 1, 1);
            order(weir, 5, 2, 1);
            assertThat(lookup.find()).isNull();
            assertThat(rows).containsExactly("sum(size)=10");
        }
    }

    @Test
    void aGroupThatATimeClosesIsFoundByThatTime() {
        Query query =
                Query.groupBy(ACCOUNT, eventTime()).mode(Query.Mode.APPEND).select(VOLUME);
        try (Weir weir = engine(query).delay(ofNanos(10)).start()) {
            Lookup lookup = weir.lookup("limits").key(ACCOUNT, 1);
            order(weir, 1, 1, 4);
            order(weir, 2, 1, 5);
            assertThat(lookup.key(eventTime(), 1).find()).hasToString("sum(size)=4");
            order(weir, 12, 1, 6);
            assertThat(lookup.find()).isNull();
            assertThat(lookup.key(eventTime(), 2).find()).hasToString("sum(size)=5");
        }
    }

    @Test
    void aWindowOverAViewGoesByTheViewsTimeAlsoAfterARestart(@TempDir Path directory) {
        Expr.OfTimestamp until = windowEnd().as("until");
        Relation tens = Query.from(STREAM)
                .groupBy(ACCOUNT)
                .tumbling(ofNanos(10))
                .select(ACCOUNT, until, ORDERS)
                .as("tens");
        Expr.OfInteger account = tens.column(ACCOUNT);
        Query query = Query.from(tens)
                .time(tens.column(until))
                .groupBy(account)
                .tumbling(ofNanos(100))
                .select(sum(tens.column(ORDERS)).as("total"));
        try (Weir weir = engine(query).journal(directory).start()) {
            order(weir, 1, 1, 1);
            order(weir, 2, 1, 1);
            order(weir, 15, 1, 1);
            assertThat(weir.lookup("limits").key(account, 1).find()).hasToString("total=2");
        }
        try (Weir weir = engine(query).journal(directory).start()) {
            Lookup lookup = weir.lookup("limits").key(account, 1);
            assertThat(lookup.find()).hasToString("total=2");
            order(weir, 95, 1, 1);
            assertThat(lookup.find()).isNull();
            assertThat(rows).containsExactly("total=3");
        }
    }

    @Test
    void textIsTheSameKeyInEachOfItsForms() {
        try (Weir weir = engine(Query.groupBy(DESK, DESK).select(ORDERS)).start()) {
            order(weir, 1, 1, 1);
            byte[] padded = ("<" + LONG_NAME + ">").getBytes(UTF_8);
            DirectBuffer buffer = bufferOf(padded);
            Lookup lookup = weir.lookup("limits");

            assertThat(lookup.key(DESK, LONG_NAME).find().value(DESK)).isEqualTo(LONG_NAME);
            assertThat(lookup.key(DESK, padded, 0, padded.length).find()).isNull();
            assertThat(lookup.key(DESK, padded, 1, padded.length - 2).find()).hasToString("count()=1");
            assertThat(lookup.key(DESK, null).find()).isNull();
            assertThat(lookup.key(DESK, buffer, 1, padded.length - 2).find()).hasToString("count()=1");
        }
    }

    /** Agrona's own buffers need a flag that these tests run without. */
    private static DirectBuffer bufferOf(byte[] bytes) {
        InvocationHandler handler = (proxy, method, arguments) -> {
            if (method.getName().equals("getBytes")) {
                System.arraycopy(bytes, (int) arguments[0], arguments[1], (int) arguments[2], (int) arguments[3]);
            }
            return bytes.length;
        };
        return (DirectBuffer)
                Proxy.newProxyInstance(LookupTest.class.getClassLoader(), new Class<?>[] {DirectBuffer.class}, handler);
    }

    @Test
    void misuseIsRefused() {
        Lookup lookup;
        try (Weir weir = engine(Query.groupBy(ACCOUNT, DESK).select(ORDERS))
                .query("plain", Query.builder().select(SIZE), row -> {})
                .start()) {
            lookup = weir.lookup("limits");
            assertThatThrownBy(() -> weir.lookup("other")).hasMessageContaining("there is no query 'other'");
            assertThatThrownBy(() -> weir.lookup("plain")).hasMessageContaining("does not aggregate");
            assertThatThrownBy(() -> lookup.key(SIZE, 1)).hasMessageContaining("size is no key of query 'limits'");
            assertThatThrownBy(() -> lookup.key(ACCOUNT, 1).find()).hasMessageContaining("the key desk is not set");
            assertThat(lookup.nullKey(DESK).find()).isNull();
        }
        assertThatThrownBy(lookup::find).isInstanceOf(IllegalStateException.class);
    }

    @ParameterizedTest
    @MethodSource("places")
    void codeThatThrowsInALookupLeavesTheQuerySound(String place) {
        AtomicBoolean broken = new AtomicBoolean();
        Tally tally = new Tally(place, broken);
        Expr.OfInteger counted = custom("tally", tally, SIZE);
        Query query = Query.groupBy(ACCOUNT)
                .sliding(ofNanos(20), ofNanos(10))
                .select(computeInteger("shown", values -> tally.pass("function", values.get(counted)), counted)
                        .as("n"));
        try (Weir weir = engine(query).start()) {
            Lookup lookup = weir.lookup("limits").key(ACCOUNT, 1);
            order(weir, 5, 1, 1);
            order(weir, 15, 1, 1);

            broken.set(true);
            assertThatThrownBy(lookup::find)
                    .isInstanceOf(WeirException.class)
                    .hasMessageContainingAll("in a lookup of query 'limits'", place)
                    .hasCauseInstanceOf(ArithmeticException.class);
            broken.set(false);

            assertThat(lookup.find()).hasToString("n=2");
            weir.end();
            assertThat(rows).containsExactly("n=1", "n=2", "n=1");
        }
    }

    static Stream<String> places() {
        return Stream.of("merge", "result", "function");
    }

    private record Tally(String place, AtomicBoolean broken) implements Aggregator.OfInteger {
        long pass(String here, long value) {
            if (broken.get() && here.equals(place)) {
                throw new ArithmeticException();
            }
            return value;
        }

        @Override
        public int words() {
            return 1;
        }

        @Override
        public void add(long[] state, int at, Values event) {
            state[at]++;
        }

        @Override
        public void merge(long[] state, int into, int from) {
            state[into] += state[from];
            pass("merge", 0);
        }

        @Override
        public long result(long[] state, int at) {
            return pass("result", state[at]);
        }
    }

    @Test
    void anInlineQueryIsExactAfterEachCommitAlsoWhileItsTablesGrow(@TempDir Path directory) {
        Query query = Query.groupBy(ACCOUNT).select(ORDERS);
        try (Weir weir = Weir.builder(List.of(STREAM))
                .journal(directory)
                .snapshotEvery(ofMillis(20))
                .source("orders")
                .query(NamedQuery.of("limits", query).waiting(Weir.Waiting.INLINE))
                .start()) {
            Source source = weir.source("orders");
            Lookup lookup = weir.lookup("limits");
            for (int i = 0; i < 100_000; i++) {
                add(source, i, i / 2, 1);
                source.commit();
                assertThat(lookup.key(ACCOUNT, i / 2).find().get(ORDERS)).isEqualTo(1 + i % 2);
            }
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"BLOCK", "INLINE"})
    void anotherThreadSeesOnlyWholeCommits(Weir.Waiting waiting) {
        Query query = Query.groupBy(ACCOUNT).select(ORDERS, VOLUME);
        int commits = 5000;
        try (Weir weir = Weir.builder(List.of(STREAM))
                .source("orders")
                .query(NamedQuery.of("limits", query).waiting(waiting))
                .start()) {
            Lookup lookup = weir.lookup("limits").key(ACCOUNT, 0);
            CompletableFuture<Void> writing = CompletableFuture.runAsync(() -> {
                Source source = weir.source("orders");
                for (int i = 0; i < commits; i++) {
                    add(source, i, 0, 1);
                    add(source, i, 1 + i, 1);
                    add(source, i, 0, 5);
                    source.commit();
                }
                weir.drain();
            });
            long seen = 0;
            for (boolean last = false; !last; ) {
                last = writing.isDone();
                Row row = lookup.find();
                if (row != null) {
                    assertThat(row.get(ORDERS)).isEven().isGreaterThanOrEqualTo(seen);
                    seen = row.get(ORDERS);
                    assertThat(row.value(VOLUME)).isEqualTo(BigDecimal.valueOf(3 * seen));
                }
            }
            writing.join();
            assertThat(seen).isEqualTo(2L * commits);
        }
    }

    static Stream<Query> everyKindOfWindow() {
        return Stream.of(
                        Query.groupBy(ACCOUNT, DESK),
                        Query.groupBy(ACCOUNT, DESK).tumbling(ofNanos(10_000)),
                        Query.groupBy(ACCOUNT, DESK).sliding(ofNanos(1000), ofNanos(100)),
                        Query.groupBy(ACCOUNT, DESK).sessions(ofNanos(1000)),
                        Query.groupBy(ACCOUNT, DESK).bars(SIZE, BigDecimal.valueOf(1_000_000)))
                .map(query -> query.having(ORDERS.greaterThan(literal(0)))
                        .select(ORDERS, VOLUME, LAST_DESK, countDistinct(SIZE)));
    }

    @ParameterizedTest
    @MethodSource("everyKindOfWindow")
    void aLookupAllocatesNothing(Query query) {
        try (Weir weir = engine(query).start()) {
            for (int time = 0; time < 2000; time++) {
                order(weir, time, time % 10, time % 3);
            }
            Lookup lookup = weir.lookup("limits");
            int[] found = {0};
            Runnable round = () -> {
                found[0] = 0;
                for (int i = 0; i < 100_000; i++) {
                    Row row = lookup.key(ACCOUNT, i % 20).key(DESK, LONG_NAME).find();
                    if (row != null && row.get(VOLUME) != null && row.get(LAST_DESK) != null) {
                        found[0]++;
                    }
                }
            };

            assertThat(GarbageMeter.bytesPerEvent(round, 100_000, 2, GarbageMeter.MOST_ROUNDS))
                    .isLessThan(GarbageMeter.BYTES_PER_EVENT);
            assertThat(found[0]).isEqualTo(50_000);
        }
    }
}
