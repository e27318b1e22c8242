package dev.weir.functions;

import static dev.weir.Aggregates.count;
import static dev.weir.Aggregates.custom;
import static dev.weir.Aggregates.filter;
import static dev.weir.Aggregates.first;
import static dev.weir.Aggregates.last;
import static dev.weir.Aggregates.orderBy;
import static dev.weir.Aggregates.sum;
import static dev.weir.Expressions.windowEnd;
import static dev.weir.Expressions.windowStart;
import static dev.weir.functions.Run.EVENTS;
import static dev.weir.functions.Run.N;
import static dev.weir.functions.Run.OTHER;
import static dev.weir.functions.Run.PRICE;
import static dev.weir.functions.Run.TEXT;
import static dev.weir.functions.Run.X;
import static java.time.Duration.ofNanos;
import static java.util.Comparator.comparing;
import static java.util.Comparator.naturalOrder;
import static java.util.Comparator.nullsFirst;
import static java.util.Comparator.nullsLast;
import static java.util.Comparator.reverseOrder;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.Aggregator;
import dev.weir.Event;
import dev.weir.Expr;
import dev.weir.Over;
import dev.weir.Query;
import dev.weir.Values;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Aggregates to which order matters, in each kind of window, across restarts. */
class MergedStatesTest {
    enum Windows {
        TUMBLING,
        FEW_SLICES,
        STACKED_SLICES,
        SESSIONS;

        Query.Builder of(Query.Builder query) {
            return switch (this) {
                case TUMBLING -> query.tumbling(ofNanos(20));
                case FEW_SLICES -> query.sliding(ofNanos(15), ofNanos(5));
                case STACKED_SLICES -> query.sliding(ofNanos(41), ofNanos(3));
                case SESSIONS -> query.sessions(ofNanos(4));
            };
        }
    }

    private record Sent(long time, Long n, String text, BigDecimal price, Double x) {
        void fill(Event event) {
            event.set(TEXT, text);
            if (n != null) {
                event.set(N, n);
            }
            if (price != null) {
                event.set(PRICE, price.unscaledValue().longValue(), price.scale());
            }
            event.set(X, x);
        }
    }

    /** A hash of the values in their order, nulls included. Its words are the hash, and 31 to the power of the count. */
    private static final class OrderedHash implements Aggregator.OfInteger {
        @Override
        public int words() {
            return 2;
        }

        @Override
        public void add(long[] state, int at, Values event) {
            state[at] = 31 * state[at] + (event.isNull(N) ? -1 : event.get(N));
            state[at + 1] = state[at + 1] == 0 ? 31 : 31 * state[at + 1];
        }

        @Override
        public void merge(long[] state, int into, int from) {
            assertThat(state[into + 1]).isNotZero();
            assertThat(state[from + 1]).isNotZero();
            state[into] = state[into] * state[from + 1] + state[from];
            state[into + 1] *= state[from + 1];
        }

        @Override
        public long result(long[] state, int at) {
            assertThat(state[at + 1]).isNotZero();
            return state[at];
        }

        static Long of(List<Sent> events) {
            return events.isEmpty()
                    ? null
                    : events.stream()
                            .mapToLong(event -> event.n == null ? -1 : event.n)
                            .reduce(0, (hash, n) -> 31 * hash + n);
        }
    }

    private static final Expr.OfInteger HASH = custom("hash", new OrderedHash(), N);

    @TempDir
    Path state;

    /** Holds each row to what is expected of its window's events, which are given in the order of arrival. */
    private void check(Windows windows, int disorder, List<Expr> columns, Function<List<Sent>, List<Object>> expected) {
        Query query = windows.of(Query.from(EVENTS))
                .select(Stream.concat(Stream.of(windowStart(), windowEnd()), columns.stream())
                        .toArray(Expr[]::new));
        Random random = new Random(windows.name().length());
        List<Sent> sent = new ArrayList<>();
        try (Run run = new Run(query, EVENTS.delay(ofNanos(disorder)), state)) {
            for (long i = 0, latest = 0; i < 600; i++) {
                latest += random.nextInt(12) == 0 ? 15 : random.nextInt(3);
                Sent event = new Sent(
                        latest - random.nextInt(disorder + 1),
                        random.nextInt(5) == 0 ? null : i,
                        random.nextInt(4) == 0 ? null : "a longer text ".repeat(random.nextInt(3)) + random.nextInt(2),
                        random.nextInt(4) == 0 ? null : BigDecimal.valueOf(10L * random.nextInt(3), random.nextInt(2)),
                        new double[] {-1, -0.0, 0.0, Double.NaN}[random.nextInt(4)]);
                sent.add(event);
                run.stage(event.time, event::fill);
                if (i % 200 == 99) {
                    run.restart();
                } else if (random.nextInt(20) == 0) {
                    run.commit();
                }
            }
            assertThat(run.end()).hasSizeGreaterThan(20).allSatisfy(row -> {
                long start = Run.nanos((Instant) row.get(0));
                long end = Run.nanos((Instant) row.get(1)) + (windows == Windows.SESSIONS ? 1 : 0);
                assertThat(row.subList(2, row.size()))
                        .isEqualTo(expected.apply(sent.stream()
                                .filter(event -> event.time >= start && event.time < end)
                                .toList()));
            });
            assertThat(run.rejects).isEmpty();
        }
    }

    private static Object endpoint(List<Sent> events, Function<Sent, Object> value, Comparator<Sent> by, boolean last) {
        List<Object> sorted =
                events.stream().sorted(by).map(value).filter(Objects::nonNull).toList();
        return sorted.isEmpty() ? null : sorted.get(last ? sorted.size() - 1 : 0);
    }

    @ParameterizedTest
    @EnumSource
    void firstAndLastGoByTheirTermsAndThenByArrival(Windows windows) {
        Comparator<Sent> byPrice = comparing(Sent::price, nullsLast(naturalOrder()));
        Comparator<Sent> byText = comparing(Sent::text, nullsFirst(reverseOrder()));
        Comparator<Sent> byX = comparing(event -> event.x + 0.0);
        check(
                windows,
                12,
                List.of(
                        first(N, PRICE),
                        last(N, PRICE),
                        last(TEXT, X),
                        first(PRICE, N),
                        orderBy(orderBy(first(N), TEXT, true, true), X, false, false),
                        orderBy(last(N, X), TEXT, true, true)),
                events -> Arrays.asList(
                        endpoint(events, Sent::n, byPrice, false),
                        endpoint(events, Sent::n, byPrice, true),
                        endpoint(events, Sent::text, byX, true),
                        endpoint(events, Sent::price, comparing(Sent::n, nullsLast(naturalOrder())), false),
                        endpoint(events, Sent::n, byText.thenComparing(byX), false),
                        endpoint(events, Sent::n, byX.thenComparing(byText), true)));
    }

    @Test
    void anOrderOfItsOwnNeedsNoTime() {
        try (Run run = new Run(
                Query.from(Query.from(EVENTS).select(N, TEXT).as("timeless")).select(last(TEXT, N), count()))) {
            run.stage(1, event -> event.set(N, 2).set(TEXT, "b"))
                    .stage(2, event -> event.set(N, 1).set(TEXT, "a"));
            assertThat(run.end()).containsExactly(List.of("b", 2L));
        }
        assertThatThrownBy(() -> orderBy(sum(N), OTHER, false, false)).hasMessageContaining("only first and last");
    }

    @ParameterizedTest
    @EnumSource
    void anAggregatorSeesNullsAndMergesTheEarlierWithTheLater(Windows windows) {
        check(
                windows,
                0,
                List.of(HASH, filter(HASH, TEXT.isNull())),
                events -> Arrays.asList(
                        OrderedHash.of(events),
                        OrderedHash.of(events.stream()
                                .filter(event -> event.text == null)
                                .toList())));
    }

    @Test
    void aFrameIsMergedInTheOrderOfItsRows() {
        Over frame = Over.partitionBy().rows(6);
        Query query = Query.from(EVENTS).select(frame.of(HASH), frame.of(first(N, PRICE)), frame.of(last(TEXT, PRICE)));
        Random random = new Random(1);
        List<Sent> sent = new ArrayList<>();
        try (Run run = new Run(query, EVENTS.delay(ofNanos(5)), state)) {
            for (long i = 0; i < 300; i++) {
                Sent event = new Sent(
                        i / 2 - random.nextInt(5),
                        i % 5 == 0 ? null : i,
                        "t" + i,
                        BigDecimal.valueOf(random.nextInt(3)),
                        0.0);
                sent.add(event);
                run.stage(event.time, event::fill);
                if (i == 150) {
                    run.restart();
                }
            }
            sent.sort(comparing(Sent::time));
            List<List<Object>> rows = run.end();
            assertThat(rows).hasSameSizeAs(sent);
            for (int i = 0; i < rows.size(); i++) {
                List<Sent> events = sent.subList(Math.max(0, i - 6), i + 1);
                assertThat(rows.get(i))
                        .containsExactly(
                                OrderedHash.of(events),
                                endpoint(events, Sent::n, comparing(Sent::price), false),
                                endpoint(events, Sent::text, comparing(Sent::price), true));
            }
        }
    }

    @Test
    void anAggregatorGetsEventsInTheOrderOfArrival() {
        check(Windows.TUMBLING, 12, List.of(HASH), events -> List.of(OrderedHash.of(events)));
    }

    @Test
    void sessionsThatAnEventJoinsAreMergedInTimeOrderAndABadValueIsNeverSeen() {
        Query query = Query.from(EVENTS).sessions(ofNanos(4)).select(HASH);
        try (Run run = new Run(query, EVENTS.delay(ofNanos(100)), null)) {
            run.stage(8, event -> event.set(N, 2)).stage(0, event -> event.set(N, 1));
            run.stage(4, event -> event.set(N, 3)).stage(5, event -> event.bad(N, "no number"));
            long hash = (Long) run.end().get(0).get(0);
            assertThat(hash).isIn(31L * 31 + 2 * 31 + 3, 31L * 31 + 3 * 31 + 2);
            assertThat(run.rejects).hasSize(1);
        }
    }
}
