package dev.weir.flink.bench;

import dev.weir.flink.FlinkQuery;
import java.time.Duration;
import java.time.ZoneOffset;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.functions.AggregateFunction;
import org.apache.flink.api.common.typeinfo.PrimitiveArrayTypeInfo;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.windowing.WindowFunction;
import org.apache.flink.streaming.api.windowing.assigners.EventTimeSessionWindows;
import org.apache.flink.streaming.api.windowing.assigners.TumblingEventTimeWindows;
import org.apache.flink.streaming.api.windowing.assigners.WindowAssigner;
import org.apache.flink.streaming.api.windowing.windows.TimeWindow;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.util.Collector;

/** A way to compute a workload's rows, as {@link Digest} takes them. A session ends a gap after its last event. */
enum Contender {
    WEIR {
        @Override
        DataStream<long[]> rows(StreamExecutionEnvironment flink, Workload workload, long count) {
            return FlinkQuery.<Tuple2<Integer, Integer>, long[]>of(() -> new WeirWindows(workload), LONGS)
                    .applyTo(pairs(flink, workload, count));
        }
    },
    FLINK_DATASTREAM {
        /** It adds each event to each of its windows, a hundred in W2, and is many times slower there than SQL. */
        @Override
        boolean runs(Workload workload) {
            return workload.size == workload.slide;
        }

        @Override
        DataStream<long[]> rows(StreamExecutionEnvironment flink, Workload workload, long count) {
            boolean sessions = workload.hasSessions();
            WindowAssigner<Object, TimeWindow> windows = sessions
                    ? EventTimeSessionWindows.withGap(Duration.ofMillis(Workload.GAP))
                    : TumblingEventTimeWindows.of(Duration.ofMillis(workload.size));
            return pairs(flink, workload, count)
                    .keyBy(pair -> pair.f0, Types.INT)
                    .window(windows)
                    .aggregate(new Totals(!sessions), new ToRow(), LONGS, LONGS);
        }
    },
    /** With local aggregation before the shuffle. */
    FLINK_SQL {
        @Override
        DataStream<long[]> rows(StreamExecutionEnvironment flink, Workload workload, long count) {
            StreamTableEnvironment tables = StreamTableEnvironment.create(flink);
            tables.getConfig().setLocalTimeZone(ZoneOffset.UTC);
            tables.getConfig().set("table.optimizer.agg-phase-strategy", "TWO_PHASE");
            tables.createTemporaryView(
                    "events",
                    tableRows(flink, workload, count),
                    Schema.newBuilder()
                            .columnByMetadata("rowtime", DataTypes.TIMESTAMP_LTZ(3))
                            .watermark("rowtime", "SOURCE_WATERMARK()")
                            .build());
            Table result = tables.sqlQuery(sql(workload));
            DataStream<RowData> rows = tables.toDataStream(
                    result, result.getResolvedSchema().toPhysicalRowDataType().bridgedTo(RowData.class));
            return rows.map(Contender::toLongs, LONGS);
        }
    };

    private static final TypeInformation<long[]> LONGS = PrimitiveArrayTypeInfo.LONG_PRIMITIVE_ARRAY_TYPE_INFO;

    boolean runs(Workload workload) {
        return true;
    }

    abstract DataStream<long[]> rows(StreamExecutionEnvironment flink, Workload workload, long count);

    private static DataStream<Tuple2<Integer, Integer>> pairs(
            StreamExecutionEnvironment flink, Workload workload, long count) {
        Events<Tuple2<Integer, Integer>> events = new Events<>(workload, count, (record, key, value) -> {
            Tuple2<Integer, Integer> pair = record == null ? new Tuple2<>() : record;
            pair.setFields(key, value);
            return pair;
        });
        return flink.fromSource(events, WatermarkStrategy.noWatermarks(), "events", Types.TUPLE(Types.INT, Types.INT));
    }

    private static DataStream<RowData> tableRows(StreamExecutionEnvironment flink, Workload workload, long count) {
        Events<RowData> events = new Events<>(workload, count, (record, key, value) -> {
            GenericRowData row = record == null ? new GenericRowData(2) : (GenericRowData) record;
            row.setField(0, key);
            row.setField(1, value);
            return row;
        });
        var type = DataTypes.ROW(
                DataTypes.FIELD("k", DataTypes.INT().notNull()),
                DataTypes.FIELD("v", DataTypes.INT().notNull()));
        return flink.fromSource(
                events, WatermarkStrategy.noWatermarks(), "events", InternalTypeInfo.of(type.getLogicalType()));
    }

    private static String sql(Workload workload) {
        String window = switch (workload) {
            case W1 -> "TUMBLE(TABLE events, DESCRIPTOR(rowtime), INTERVAL '1' SECOND)";
            case W2 -> "HOP(TABLE events, DESCRIPTOR(rowtime), INTERVAL '0.1' SECOND, INTERVAL '10' SECOND)";
            case W4 -> "SESSION(TABLE events PARTITION BY k, DESCRIPTOR(rowtime), INTERVAL '0.05' SECOND)";
        };
        return "SELECT k, window_end, COUNT(*), SUM(v), " + (workload.hasSessions() ? "0, 0" : "MIN(v), MAX(v)")
                + " FROM TABLE(" + window + ") GROUP BY k, window_start, window_end";
    }

    private static long[] toLongs(RowData row) {
        return new long[] {
            row.getInt(0),
            row.getTimestamp(1, 3).getMillisecond(),
            row.getLong(2),
            row.getInt(3),
            row.getInt(4),
            row.getInt(5)
        };
    }

    private record ToRow() implements WindowFunction<long[], long[], Integer, TimeWindow> {
        @Override
        public void apply(Integer key, TimeWindow window, Iterable<long[]> totals, Collector<long[]> out) {
            long[] total = totals.iterator().next();
            out.collect(new long[] {key, window.getEnd(), total[0], total[1], total[2], total[3]});
        }
    }

    /** The count, the sum, and if wanted the minimum and the maximum. */
    private record Totals(boolean extremes) implements AggregateFunction<Tuple2<Integer, Integer>, long[], long[]> {
        @Override
        public long[] createAccumulator() {
            return new long[] {0, 0, extremes ? Long.MAX_VALUE : 0, 0};
        }

        @Override
        public long[] add(Tuple2<Integer, Integer> pair, long[] total) {
            total[0]++;
            total[1] += pair.f1;
            if (extremes) {
                total[2] = Math.min(total[2], pair.f1);
                total[3] = Math.max(total[3], pair.f1);
            }
            return total;
        }

        @Override
        public long[] merge(long[] total, long[] other) {
            total[0] += other[0];
            total[1] += other[1];
            total[2] = Math.min(total[2], other[2]);
            total[3] = Math.max(total[3], other[3]);
            return total;
        }

        @Override
        public long[] getResult(long[] total) {
            return total;
        }
    }
}
