package dev.weir.flink;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.Reject;
import dev.weir.flink.TradeQuery.Spec;
import dev.weir.flink.internal.job.LocalMain;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.windowing.WindowFunction;
import org.apache.flink.streaming.api.windowing.assigners.EventTimeSessionWindows;
import org.apache.flink.streaming.api.windowing.assigners.SlidingEventTimeWindows;
import org.apache.flink.streaming.api.windowing.assigners.WindowAssigner;
import org.apache.flink.streaming.api.windowing.windows.TimeWindow;
import org.apache.flink.util.Collector;
import org.apache.flink.util.OutputTag;
import org.junit.jupiter.api.Test;

/** Checks the embedded engine's rules against Flink's own windows, and pins where the two differ. */
class BuiltInWindowsTest {
    private static final OutputTag<Trade> LATE = new OutputTag<>("late", TypeInformation.of(Trade.class));

    private final StreamExecutionEnvironment flink = LocalMain.flink(1);

    /** Ends a session at its last event, and not a gap later. */
    private record Totals(long gap) implements WindowFunction<Trade, String, String, TimeWindow> {
        @Override
        public void apply(String symbol, TimeWindow window, Iterable<Trade> trades, Collector<String> out) {
            long count = 0;
            long size = 0;
            for (Trade trade : trades) {
                count++;
                size += trade.size();
            }
            out.collect(
                    window.getStart() + " " + (window.getEnd() - gap) + " [" + symbol + "]|" + List.of(count, size));
        }
    }

    private DataStream<String> builtIn(
            List<Trade> trades, WindowAssigner<Object, TimeWindow> windows, long gap, long delay, long lateness) {
        SingleOutputStreamOperator<String> rows = Trade.stream(flink, trades, delay)
                .keyBy(trade -> String.valueOf(trade.symbol()), Types.STRING)
                .window(windows)
                .allowedLateness(Duration.ofMillis(lateness))
                .sideOutputLateData(LATE)
                .apply(new Totals(gap), Types.STRING);
        return rows.union(rows.getSideOutput(LATE).map(trade -> trade.id() + "|" + Reject.Reason.LATE, Types.STRING));
    }

    private DataStream<String> builtInSessions(List<Trade> trades, long gap, long delay) {
        return builtIn(trades, EventTimeSessionWindows.withGap(Duration.ofMillis(gap)), gap, delay, 0);
    }

    /** Without the change, which Flink does not tell. */
    private static List<String> embedded(List<Trade> trades, String window, long delay, long lateness) {
        Spec spec = new Spec(
                "SELECT count(*), sum(size) GROUP BY symbol, " + window,
                options -> options.configure(query -> query.allowedLateness(Duration.ofMillis(lateness))));
        return spec.embedded(trades, delay).stream()
                .map(line -> line.substring(line.indexOf('|') + 1))
                .sorted()
                .toList();
    }

    @Test
    void randomStreamsGiveTheSameRowsRevisionsAndLateEvents() throws Exception {
        Random random = new Random(5);
        List<DataStream<String>> streams = new ArrayList<>();
        List<List<String>> expected = new ArrayList<>();
        for (int i = 0; i < 12; i++) {
            long slide = 1L + random.nextInt(60);
            long size = i % 2 == 0 ? slide : slide + random.nextInt(4 * (int) slide);
            long offset = random.nextLong(1 - slide, slide);
            long delay = random.nextInt(40);
            long lateness = i % 3 == 0 ? 0 : random.nextInt(50);
            List<Trade> trades = Trade.random(random.nextLong(), 600, 150);
            var windows = SlidingEventTimeWindows.of(
                    Duration.ofMillis(size), Duration.ofMillis(slide), Duration.ofMillis(offset));
            streams.add(builtIn(trades, windows, 0, delay, lateness));
            expected.add(
                    embedded(trades, "hop(t, '%dms', '%dms', '%dms')".formatted(slide, size, offset), delay, lateness));
        }
        for (int i = 0; i < 6; i++) {
            int gap = 1 + random.nextInt(30);
            int delay = random.nextInt(40);
            List<Trade> onTime = Trade.random(random.nextLong(), 600, delay);
            streams.add(builtInSessions(onTime, gap, delay + 1));
            expected.add(embedded(onTime, "session(t, '" + gap + "ms')", delay, 0));
        }
        List<List<String>> results = Streams.collect(streams);
        assertThat(expected.toString()).contains("LATE");
        for (int i = 0; i < results.size(); i++) {
            assertThat(results.get(i).stream().sorted())
                    .as("stream %d", i)
                    .isNotEmpty()
                    .isEqualTo(expected.get(i));
        }
    }

    private static List<Trade> at(long... millis) {
        return LongStream.of(millis)
                .mapToObj(time -> new Trade(time, time, "A", 1, 0, 1))
                .toList();
    }

    @Test
    void sessionsDifferOnlyAsDocumented() throws Exception {
        // 20 takes the watermark to 5, where Flink closes the session of 0, though 5 is on time and would join it.
        List<Trade> touching = at(0, 20, 5);
        // 7 comes after the session of 0 and 3 has closed, and Flink starts a second one inside that one's gap.
        List<Trade> overlapping = at(0, 3, 9, 7);
        List<List<String>> results =
                Streams.collect(List.of(builtInSessions(touching, 5, 15), builtInSessions(overlapping, 5, 0)));

        assertThat(embedded(touching, "session(t, '5ms')", 15, 0))
                .containsExactly("0 5 [A]|[2, 2]", "20 20 [A]|[1, 1]");
        assertThat(results.get(0)).containsExactly("0 0 [A]|[1, 1]", "5 5 [A]|[1, 1]", "20 20 [A]|[1, 1]");
        assertThat(embedded(overlapping, "session(t, '5ms')", 0, 0))
                .containsExactly("0 3 [A]|[2, 2]", "7|LATE", "9 9 [A]|[1, 1]");
        assertThat(results.get(1)).containsExactly("0 3 [A]|[2, 2]", "7 9 [A]|[2, 2]");
    }
}
