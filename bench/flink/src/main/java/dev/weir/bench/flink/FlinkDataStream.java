package dev.weir.bench.flink;

import dev.weir.bench.common.Accumulator;
import dev.weir.bench.common.Accumulator.Result;
import dev.weir.bench.common.Generator;
import dev.weir.bench.common.Harness;
import dev.weir.bench.common.Workload;
import java.time.Duration;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.functions.AggregateFunction;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.functions.KeySelector;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.api.java.tuple.Tuple3;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.DataStreamUtils;
import org.apache.flink.streaming.api.datastream.KeyedStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.co.ProcessJoinFunction;
import org.apache.flink.streaming.api.functions.windowing.WindowFunction;
import org.apache.flink.streaming.api.windowing.assigners.EventTimeSessionWindows;
import org.apache.flink.streaming.api.windowing.assigners.SlidingEventTimeWindows;
import org.apache.flink.streaming.api.windowing.assigners.TumblingEventTimeWindows;
import org.apache.flink.streaming.api.windowing.assigners.WindowAssigner;
import org.apache.flink.streaming.api.windowing.windows.TimeWindow;
import org.apache.flink.util.Collector;
import org.jspecify.annotations.Nullable;

/** Flink DataStream. {@code -Dchained=true} (parallelism 1 only) skips the keyBy shuffle. */
public final class FlinkDataStream {
    private static final boolean CHAINED = Boolean.getBoolean("chained");

    private FlinkDataStream() {}

    public static void main(String[] args) throws Exception {
        if (CHAINED && Harness.PARALLELISM != 1) {
            throw new IllegalArgumentException("chained needs parallelism 1");
        }
        Harness.measure(CHAINED ? "flink-chained" : "flink", args, (workload, events) -> {
            switch (workload) {
                case W6, W8, W9 -> throw new IllegalArgumentException(workload + " needs flink-sql");
                case W7 -> intervalJoin(workload, events);
                default -> windows(workload, events);
            }
        });
    }

    /** One source feeds both sides, so that neither runs ahead. */
    private static void intervalJoin(Workload workload, long events) throws Exception {
        StreamExecutionEnvironment env = LocalFlink.environment();
        // The join keeps the records that it is given, so they are not reused.
        DataStream<Tuple3<Integer, Integer, Boolean>> source = env.fromSource(
                new SplitlessSource<>(new GeneratorSource<Tuple3<Integer, Integer, Boolean>>(
                        workload,
                        events,
                        (reuse, index, key, value) -> Tuple3.of(key, value, Generator.isTrade(index)))),
                WatermarkStrategy.noWatermarks(),
                "generator",
                Types.TUPLE(Types.INT, Types.INT, Types.BOOLEAN));
        source.filter(event -> event.f2)
                .keyBy(trade -> trade.f0, Types.INT)
                .intervalJoin(source.filter(event -> !event.f2).keyBy(quote -> quote.f0, Types.INT))
                .between(Duration.ofMillis(-Workload.REACH_MS), Duration.ofMillis(Workload.REACH_MS))
                .process(new ToPair(), Types.GENERIC(Pair.class))
                .sinkTo(new TotalsSink<Pair>(
                        (pair, totals) -> totals.pair(pair.key, pair.tradedAt, pair.size, pair.quotedAt, pair.bid)));
        env.execute();
    }

    private static void windows(Workload workload, long events) throws Exception {
        StreamExecutionEnvironment env = LocalFlink.environment();
        DataStream<Tuple2<Integer, Integer>> source = env.fromSource(
                new SplitlessSource<>(
                        new GeneratorSource<Tuple2<Integer, Integer>>(workload, events, FlinkDataStream::write)),
                WatermarkStrategy.noWatermarks(),
                "generator",
                Types.TUPLE(Types.INT, Types.INT));
        KeySelector<Tuple2<Integer, Integer>, Integer> key = event -> event.f0;
        KeyedStream<Tuple2<Integer, Integer>, Integer> keyed = CHAINED
                ? DataStreamUtils.reinterpretAsKeyedStream(source, key, Types.INT)
                : source.keyBy(key, Types.INT);
        // The generic types never reach Kryo: state stays on the heap and the sink is chained.
        keyed.window(assigner(workload))
                .aggregate(
                        new Aggregate(workload),
                        new ToRow(),
                        Types.GENERIC(Accumulator.class),
                        Types.GENERIC(Row.class))
                .sinkTo(new TotalsSink<Row>((row, totals) -> totals.row(row.key, row.end, row.result)));
        env.execute();
    }

    private static Tuple2<Integer, Integer> write(
            @Nullable Tuple2<Integer, Integer> reuse, long index, int key, int payload) {
        Tuple2<Integer, Integer> event = reuse == null ? new Tuple2<>() : reuse;
        event.setFields(key, payload);
        return event;
    }

    private static WindowAssigner<Object, TimeWindow> assigner(Workload w) {
        return switch (w) {
            case W2 -> SlidingEventTimeWindows.of(Duration.ofMillis(w.sizeMs), Duration.ofMillis(w.slideMs));
            case W4 -> EventTimeSessionWindows.withGap(Duration.ofMillis(Workload.SESSION_GAP_MS));
            default -> TumblingEventTimeWindows.of(Duration.ofMillis(w.sizeMs));
        };
    }

    public record Row(int key, long end, Result result) {}

    public record Pair(int key, long tradedAt, int size, long quotedAt, int bid) {}

    private static final class ToPair
            extends ProcessJoinFunction<Tuple3<Integer, Integer, Boolean>, Tuple3<Integer, Integer, Boolean>, Pair> {
        @Override
        public void processElement(
                Tuple3<Integer, Integer, Boolean> trade,
                Tuple3<Integer, Integer, Boolean> quote,
                Context times,
                Collector<Pair> out) {
            out.collect(new Pair(trade.f0, times.getLeftTimestamp(), trade.f1, times.getRightTimestamp(), quote.f1));
        }
    }

    private record Aggregate(Workload workload)
            implements AggregateFunction<Tuple2<Integer, Integer>, Accumulator, Result> {
        @Override
        public Accumulator createAccumulator() {
            return workload.newAccumulator();
        }

        @Override
        public Accumulator add(Tuple2<Integer, Integer> event, Accumulator acc) {
            acc.add(event.f1);
            return acc;
        }

        @Override
        public Accumulator merge(Accumulator a, Accumulator b) {
            a.merge(b);
            return a;
        }

        @Override
        public Result getResult(Accumulator acc) {
            return acc.result();
        }
    }

    private static final class ToRow implements WindowFunction<Result, Row, Integer, TimeWindow> {
        @Override
        public void apply(Integer key, TimeWindow window, Iterable<Result> in, Collector<Row> out) {
            out.collect(new Row(key, window.getEnd(), in.iterator().next()));
        }
    }
}
