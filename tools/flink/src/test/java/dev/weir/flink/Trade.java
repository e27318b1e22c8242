package dev.weir.flink;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.common.eventtime.WatermarkGenerator;
import org.apache.flink.api.common.eventtime.WatermarkOutput;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** The tests' element. Its price is {@code mantissa / 10^scale}, and a negative size stands for an unreadable one. */
public record Trade(long millis, long id, String symbol, long mantissa, int scale, long size) {
    private static final String[] SYMBOLS = {"A", "BB", "", "Zürich", "東京", "😀", "a rather long name", "x", null};

    /** Around 1970, with pauses that end sessions, and now and then the same trade again. */
    static List<Trade> random(long seed, int count, int disorderMillis) {
        Random random = new Random(seed);
        List<Trade> trades = new ArrayList<>();
        long now = -count;
        for (int id = 0; id < count; id++) {
            now += random.nextInt(100) == 0 ? 90 : random.nextInt(4);
            int scale = random.nextInt(3);
            Trade trade = new Trade(
                    now - random.nextInt(disorderMillis + 1),
                    id,
                    SYMBOLS[random.nextInt(SYMBOLS.length)],
                    (random.nextInt(12) - 3) * (long) Math.pow(10, scale),
                    scale,
                    random.nextInt(1_000));
            trades.add(trade);
            if (random.nextInt(10) == 0) {
                trades.add(trade);
            }
        }
        return trades;
    }

    /** One task's stream, with a watermark after each trade, so that lateness does not depend on timing. */
    static DataStream<Trade> stream(StreamExecutionEnvironment flink, List<Trade> trades, long delayMillis) {
        return timed(flink.fromData(trades).setParallelism(1), delayMillis);
    }

    static DataStream<Trade> timed(DataStream<Trade> trades, long delayMillis) {
        return trades.assignTimestampsAndWatermarks(
                WatermarkStrategy.forGenerator(context -> new AfterEach(delayMillis))
                        .withTimestampAssigner((trade, earlier) -> trade.millis));
    }

    private record AfterEach(long delayMillis) implements WatermarkGenerator<Trade> {
        @Override
        public void onEvent(Trade trade, long millis, WatermarkOutput output) {
            output.emitWatermark(new Watermark(millis - delayMillis - 1));
        }

        @Override
        public void onPeriodicEmit(WatermarkOutput output) {}
    }
}
