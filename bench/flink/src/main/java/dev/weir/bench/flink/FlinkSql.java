package dev.weir.bench.flink;

import dev.weir.bench.common.Generator;
import dev.weir.bench.common.Harness;
import dev.weir.bench.common.Workload;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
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

/** Flink SQL, on all workloads but W3 and W4. {@code -Dphase=ONE_PHASE} turns off local pre-aggregation. */
public final class FlinkSql {
    private static final String PHASE = System.getProperty("phase", "TWO_PHASE");

    private final Workload workload;
    private final long events;
    private final StreamExecutionEnvironment env = LocalFlink.environment();
    private final StreamTableEnvironment tables = StreamTableEnvironment.create(env);

    private FlinkSql(Workload workload, long events) {
        this.workload = workload;
        this.events = events;
        tables.getConfig().setLocalTimeZone(ZoneOffset.UTC);
        tables.getConfig().set("table.optimizer.agg-phase-strategy", PHASE);
    }

    public static void main(String[] args) throws Exception {
        Harness.measure(
                PHASE.equals("TWO_PHASE") ? "flink-sql" : "flink-sql-1phase",
                args,
                (workload, events) -> new FlinkSql(workload, events).run());
    }

    private void run() throws Exception {
        switch (workload) {
            case W1, W5 -> windows("TUMBLE(TABLE events, DESCRIPTOR(rowtime), INTERVAL '1' SECOND)");
            case W2 -> windows("HOP(TABLE events, DESCRIPTOR(rowtime), INTERVAL '0.1' SECOND, INTERVAL '10' SECOND)");
            case W6 -> join(timed().primaryKey("k"), "FOR SYSTEM_TIME AS OF t.rowtime q ON t.k = q.k");
            case W7 ->
                join(
                        timed(),
                        "q ON t.k = q.k AND q.rowtime BETWEEN t.rowtime - INTERVAL '%1$s' SECOND AND t.rowtime + INTERVAL '%1$s' SECOND"
                                .formatted(Workload.REACH_MS / 1000.0));
            case W8 -> indicators();
            case W9 -> ranking();
            default -> throw new IllegalArgumentException("not implemented in SQL: " + workload);
        }
        env.execute();
    }

    private void windows(String window) {
        declareEvents();
        // An INT sum cannot overflow here: a window holds about 10,000 values below 1,000 per key.
        select(
                "SELECT k, window_end, COUNT(*), SUM(v), MIN(v), MAX(v) FROM TABLE(" + window
                        + ") GROUP BY k, window_start, window_end",
                (row, totals) -> totals.row(
                        row.getInt(0), ms(row, 1), row.getLong(2), row.getInt(3), row.getInt(4), row.getInt(5)));
    }

    /** One source feeds both sides, so that neither runs ahead. */
    private void join(Schema.Builder quotes, String condition) {
        DataStream<RowData> source = source(
                FlinkSql::writeSided,
                DataTypes.FIELD("trade", DataTypes.BOOLEAN().notNull()));
        tables.createTemporaryView("trades", source.filter(row -> row.getBoolean(2)), timed().build());
        tables.createTemporaryView("quotes", source.filter(row -> !row.getBoolean(2)), quotes.build());
        select(
                "SELECT t.k, t.rowtime, t.v, CAST(q.rowtime AS TIMESTAMP_LTZ(3)), q.v FROM trades t JOIN quotes "
                        + condition,
                (row, totals) -> totals.pair(row.getInt(0), ms(row, 1), row.getInt(2), ms(row, 3), row.getInt(4)));
    }

    private void indicators() {
        declareEvents();
        tables.createTemporarySystemFunction("previous", RunningFunctions.Previous.class);
        tables.createTemporarySystemFunction("ema", RunningFunctions.Ema.class);
        select(
                """
                SELECT k, rowtime, previous(v) OVER w, ema(v) OVER w, AVG(CAST(v AS DOUBLE)) OVER w FROM events
                WINDOW w AS (PARTITION BY k ORDER BY rowtime ROWS BETWEEN %d PRECEDING AND CURRENT ROW)
                """.formatted(Workload.FRAME_ROWS - 1),
                (row, totals) -> totals.indicators(
                        row.getInt(0), ms(row, 1), row.getInt(2), row.getDouble(3), row.getDouble(4)));
    }

    private void ranking() {
        declareEvents();
        select(
                """
                SELECT k, window_end, place, total FROM (
                  SELECT *, ROW_NUMBER() OVER (PARTITION BY window_start, window_end ORDER BY total DESC, k) AS place
                  FROM (
                    SELECT k, window_start, window_end, SUM(v) AS total
                    FROM TABLE(TUMBLE(TABLE events, DESCRIPTOR(rowtime), INTERVAL '1' SECOND))
                    GROUP BY k, window_start, window_end))
                WHERE place <= %d
                """.formatted(Workload.TOP),
                (row, totals) -> totals.ranked(row.getInt(0), ms(row, 1), row.getLong(2), row.getInt(3)));
    }

    private void declareEvents() {
        tables.createTemporaryView("events", source(FlinkSql::write), timed().build());
    }

    private DataStream<RowData> source(GeneratorSource.RecordWriter<RowData> writer, DataTypes.Field... more) {
        List<DataTypes.Field> fields = new ArrayList<>();
        fields.add(DataTypes.FIELD("k", DataTypes.INT().notNull()));
        fields.add(DataTypes.FIELD("v", DataTypes.INT().notNull()));
        fields.addAll(List.of(more));
        return env.fromSource(
                new SplitlessSource<>(new GeneratorSource<>(workload, events, writer)),
                WatermarkStrategy.noWatermarks(),
                "generator",
                InternalTypeInfo.of((RowType) DataTypes.ROW(fields).getLogicalType()));
    }

    static Schema.Builder timed() {
        return Schema.newBuilder()
                .columnByMetadata("rowtime", DataTypes.TIMESTAMP_LTZ(3))
                .watermark("rowtime", "SOURCE_WATERMARK()");
    }

    private void select(String sql, TotalsSink.RowReader<RowData> reader) {
        Table result = tables.sqlQuery(sql);
        DataStream<RowData> rows = tables.toDataStream(
                result, result.getResolvedSchema().toPhysicalRowDataType().bridgedTo(RowData.class));
        rows.sinkTo(new TotalsSink<>(reader));
    }

    private static long ms(RowData row, int column) {
        return row.getTimestamp(column, 3).getMillisecond();
    }

    private static RowData write(@Nullable RowData reuse, long index, int key, int payload) {
        GenericRowData row = reuse == null ? new GenericRowData(2) : (GenericRowData) reuse;
        row.setField(0, key);
        row.setField(1, payload);
        return row;
    }

    private static RowData writeSided(@Nullable RowData reuse, long index, int key, int payload) {
        GenericRowData row = reuse == null ? new GenericRowData(3) : (GenericRowData) reuse;
        row.setField(2, Generator.isTrade(index));
        return write(row, index, key, payload);
    }
}
