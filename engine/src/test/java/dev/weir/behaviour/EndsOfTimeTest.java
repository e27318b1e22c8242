package dev.weir.behaviour;

import static dev.weir.Aggregates.count;
import static dev.weir.behaviour.Trades.FEED;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofNanos;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.weir.Query;
import dev.weir.Row;
import dev.weir.Weir;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Arithmetic on times saturates, so events at either end of a long land in windows that hold them. */
class EndsOfTimeTest {
    private static final long[] TIMES = {Long.MIN_VALUE + 1, -1, Long.MAX_VALUE - 1};

    static Stream<Arguments> windows() {
        return Stream.of(
                arguments(Query.builder().tumbling(ofSeconds(10)), 1),
                arguments(Query.builder().tumbling(ofNanos(2)), 1),
                arguments(Query.builder().tumbling(ofNanos(7), ofNanos(-3)).fill(ofNanos(20)), 1),
                arguments(Query.builder().tumbling(ofDays(7)).zone(ZoneId.of("Asia/Tokyo")), 1),
                arguments(Query.builder().sliding(ofSeconds(30), ofSeconds(10)), 3),
                arguments(Query.builder().sliding(ofNanos(8), ofNanos(2)).allowedLateness(ofDays(9)), 4),
                arguments(Query.builder().sessions(ofDays(1)).allowedLateness(ofDays(9)), 1));
    }

    @ParameterizedTest
    @MethodSource("windows")
    void noEventIsLost(Query.Builder windows, int windowsPerEvent) {
        List<Row> rows = new ArrayList<>();
        try (Weir weir = Trades.threadless()
                .noMaxAhead()
                .delay(ofSeconds(5))
                .query("q", windows.select(count()), row -> rows.add(row.copy()))
                .start()) {
            for (long time : TIMES) {
                weir.source(FEED).event(time).add();
            }
            weir.end();
        }
        assertThat(rows).extracting(Row::windowEnd).isSorted();
        for (long time : TIMES) {
            assertThat(rows)
                    .filteredOn(row -> row.windowStart() <= time && time <= row.windowEnd() && row.get(count()) == 1)
                    .as("the windows of %d", time)
                    .hasSize(windowsPerEvent);
        }
    }
}
