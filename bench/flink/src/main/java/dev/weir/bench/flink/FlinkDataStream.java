package dev.weir.bench.flink;

import dev.weir.bench.common.Accumulator;
import dev.weir.bench.common.Accumulator.Result;
import dev.weir.bench.common.Harness;
import dev.weir.bench.common.Workload;
import java.time.Duration;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.functions.AggregateFunction;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.functions.KeySelector;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.DataStreamUtils;
import org.apache.flink.streaming.api.datastream.KeyedStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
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
        Harness.measure(CHAINED ? "flink-chained" : "flink", args, FlinkDataStream::run);
    }

    private static void run(Workload workload, long events) throws Exception {
        StreamExecutionEnvironment env = LocalFlink.environment();
        DataStream<Tuple2<Integer, Integer>> source = env.fromSource(
                new GeneratorSource<Tuple2<Integer, Integer>>(workload, events, FlinkDataStream::write),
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

    private static Tuple2<Integer, Integer> write(@Nullable Tuple2<Integer, Integer> reuse, int key, int payload) {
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
