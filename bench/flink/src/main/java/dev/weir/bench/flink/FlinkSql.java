package dev.weir.bench.flink;

import dev.weir.bench.common.Harness;
import dev.weir.bench.common.Workload;
import java.time.ZoneOffset;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.table.types.logical.RowType;
import org.jspecify.annotations.Nullable;

/** Flink SQL window TVFs (W1, W2, W5). {@code -Dphase=ONE_PHASE} turns off local pre-aggregation. */
public final class FlinkSql {
    private static final String PHASE = System.getProperty("phase", "TWO_PHASE");

    private FlinkSql() {}

    public static void main(String[] args) throws Exception {
        Harness.measure(PHASE.equals("TWO_PHASE") ? "flink-sql" : "flink-sql-1phase", args, FlinkSql::run);
    }

    private static void run(Workload workload, long events) throws Exception {
        StreamExecutionEnvironment env = LocalFlink.environment();
        StreamTableEnvironment tables = StreamTableEnvironment.create(env);
        tables.getConfig().setLocalTimeZone(ZoneOffset.UTC);
        tables.getConfig().set("table.optimizer.agg-phase-strategy", PHASE);

        RowType type = (RowType) DataTypes.ROW(
                        DataTypes.FIELD("k", DataTypes.INT().notNull()),
                        DataTypes.FIELD("v", DataTypes.INT().notNull()))
                .getLogicalType();
        DataStream<RowData> source = env.fromSource(
                new GeneratorSource<RowData>(workload, events, FlinkSql::write),
                WatermarkStrategy.noWatermarks(),
                "generator",
                InternalTypeInfo.of(type));
        tables.createTemporaryView(
                "events",
                source,
                Schema.newBuilder()
                        .columnByMetadata("rowtime", DataTypes.TIMESTAMP_LTZ(3))
                        .watermark("rowtime", "SOURCE_WATERMARK()")
                        .build());

        // An INT sum cannot overflow here: a window holds about 10,000 values below 1,000 per key.
        Table result = tables.sqlQuery("SELECT k, window_end, COUNT(*), SUM(v), MIN(v), MAX(v) FROM TABLE("
                + window(workload) + ") GROUP BY k, window_start, window_end");
        if (Boolean.getBoolean("explain")) {
            System.err.println(result.explain());
        }
        DataStream<RowData> rows = tables.toDataStream(
                result, result.getResolvedSchema().toPhysicalRowDataType().bridgedTo(RowData.class));
        rows.sinkTo(new TotalsSink<RowData>((row, totals) -> totals.row(
                row.getInt(0),
                row.getTimestamp(1, 3).getMillisecond(),
                row.getLong(2),
                row.getInt(3),
                row.getInt(4),
                row.getInt(5))));
        env.execute();
    }

    private static String window(Workload workload) {
        return switch (workload) {
            case W1, W5 -> "TUMBLE(TABLE events, DESCRIPTOR(rowtime), INTERVAL '1' SECOND)";
            case W2 -> "HOP(TABLE events, DESCRIPTOR(rowtime), INTERVAL '0.1' SECOND, INTERVAL '10' SECOND)";
            default -> throw new IllegalArgumentException("not implemented in SQL: " + workload);
        };
    }

    private static RowData write(@Nullable RowData reuse, int key, int payload) {
        GenericRowData row = reuse == null ? new GenericRowData(2) : (GenericRowData) reuse;
        row.setField(0, key);
        row.setField(1, payload);
        return row;
    }
}
