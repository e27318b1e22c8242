package dev.weir.bench.flink;

import dev.weir.bench.common.NexmarkEvent;
import dev.weir.bench.common.NexmarkRun;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.annotation.DataTypeHint;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.api.TableDescriptor;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.functions.ScalarFunction;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.RowType;

/** A query of Nexmark on Flink SQL. The arguments are QUERY and EVENTS. {@code -DminiBatch=true} lets aggregates wait for a second. */
public final class FlinkNexmark {
    private static final int EVENTS_PER_WATERMARK = 2048;

    private FlinkNexmark() {}

    public static void main(String[] args) throws Exception {
        NexmarkRun.measure(args, FlinkNexmark::run);
    }

    @SuppressWarnings("EnumOrdinal")
    private static void run(String name, long events) throws Exception {
        StreamExecutionEnvironment env = LocalFlink.environment();
        StreamTableEnvironment tables = StreamTableEnvironment.create(env);
        tables.getConfig().setLocalTimeZone(ZoneOffset.UTC);
        tables.getConfig()
                .set("table.exec.mini-batch.enabled", System.getProperty("miniBatch", "false"))
                .set("table.exec.mini-batch.allow-latency", "1 s")
                .set("table.exec.mini-batch.size", "50000");
        // One source feeds all three tables, so that none runs ahead.
        List<DataTypes.Field> fields =
                new ArrayList<>(List.of(DataTypes.FIELD("kind", DataTypes.INT().notNull())));
        Stream.of(NexmarkEvent.Kind.values()).forEach(kind -> fields.add(DataTypes.FIELD(kind.table(), rowType(kind))));
        DataStream<RowData> source = env.fromSource(
                new SplitlessSource<RowData>((subtask, subtasks) -> new Events(subtask, subtasks, events)),
                WatermarkStrategy.noWatermarks(),
                "generator",
                InternalTypeInfo.of((RowType) DataTypes.ROW(fields).getLogicalType()));
        tables.createTemporaryView("events", source, FlinkSql.timed().build());
        for (NexmarkEvent.Kind kind : NexmarkEvent.Kind.values()) {
            String columns = kind.columns.stream()
                    .map(column -> "e." + kind.table() + "." + column + " AS " + column)
                    .collect(Collectors.joining(", "));
            tables.executeSql("CREATE TEMPORARY VIEW " + kind.table() + " AS SELECT rowtime AS ts, " + columns
                    + " FROM events e WHERE kind = " + kind.ordinal());
        }
        tables.executeSql("CREATE TEMPORARY VIEW bid_by_clock AS SELECT bidder, PROCTIME() AS clock FROM bid");
        tables.createTemporarySystemFunction("side_label", SideLabel.class);
        tables.createTemporarySystemFunction("count_c", CountC.class);
        Table result = tables.sqlQuery(
                Objects.requireNonNull(NexmarkRun.queries("flink").get(name), "there is no such query"));
        // Unlike a conversion to a stream, a table's sink takes Flink's internal rows, and so costs nothing.
        tables.createTemporaryTable(
                "counted",
                TableDescriptor.forConnector(CountingSink.NAME)
                        .schema(Schema.newBuilder()
                                .fromRowDataType(result.getResolvedSchema().toSinkRowDataType())
                                .build())
                        .build());
        result.executeInsert("counted").await();
    }

    private static DataType rowType(NexmarkEvent.Kind kind) {
        return DataTypes.ROW(IntStream.range(0, kind.columns.size())
                .mapToObj(i -> DataTypes.FIELD(
                        kind.columns.get(i),
                        switch (kind.types.charAt(i)) {
                            case 'I' -> DataTypes.BIGINT();
                            case 'T' -> DataTypes.STRING();
                            default -> DataTypes.TIMESTAMP(3);
                        }))
                .toList());
    }

    /** Subtask s of p emits events s, s + p, ... into one reused row for each kind. */
    private static final class Events implements SplitlessSource.Emitter<RowData> {
        private final NexmarkEvent event = new NexmarkEvent(NexmarkRun.EVENTS_PER_SECOND);
        private final GenericRowData[] rows =
                Stream.of(NexmarkEvent.Kind.values()).map(Events::emptyRow).toArray(GenericRowData[]::new);
        private final int stride;
        private final long events;
        private long next;

        Events(int subtask, int subtasks, long events) {
            next = subtask;
            stride = subtasks;
            this.events = events;
        }

        @SuppressWarnings("EnumOrdinal")
        private static GenericRowData emptyRow(NexmarkEvent.Kind kind) {
            GenericRowData row = new GenericRowData(1 + NexmarkEvent.Kind.values().length);
            row.setField(0, kind.ordinal());
            row.setField(1 + kind.ordinal(), new GenericRowData(kind.columns.size()));
            return row;
        }

        @Override
        @SuppressWarnings("EnumOrdinal")
        public boolean emitSome(ReaderOutput<RowData> out) {
            if (next < stride) {
                NexmarkRun.onSourceStart();
            }
            for (int n = 0; n < EVENTS_PER_WATERMARK && next < events; n++, next += stride) {
                event.become(next);
                GenericRowData row = rows[event.kind.ordinal()];
                fill((GenericRowData) row.getField(1 + event.kind.ordinal()));
                out.collect(row, event.timeMs);
            }
            out.emitWatermark(new Watermark(event.timeMs - NexmarkEvent.DELAY_MS - 1));
            return next < events;
        }

        private void fill(GenericRowData columns) {
            for (int i = 0; i < columns.getArity(); i++) {
                switch (event.kind.types.charAt(i)) {
                    case 'I' -> columns.setField(i, event.numbers[i]);
                    case 'T' ->
                        columns.setField(
                                i, StringData.fromBytes(NexmarkEvent.TEXT, (int) event.numbers[i], event.lengths[i]));
                    default -> columns.setField(i, TimestampData.fromEpochMillis(event.numbers[i]));
                }
            }
        }
    }

    /** The table of q13. */
    public static final class SideLabel extends ScalarFunction {
        private static final StringData[] LABELS = IntStream.range(0, NexmarkEvent.SIDE_INPUT_ROWS)
                .mapToObj(id -> StringData.fromString(String.valueOf(id)))
                .toArray(StringData[]::new);

        @DataTypeHint(value = "STRING", bridgedTo = StringData.class)
        public StringData eval(Long id) {
            return LABELS[id.intValue()];
        }
    }

    /** The user's function of q14. */
    public static final class CountC extends ScalarFunction {
        public long eval(@DataTypeHint(value = "STRING", bridgedTo = StringData.class) StringData text) {
            long count = 0;
            for (byte letter : text.toBytes()) {
                count += letter == 'c' ? 1 : 0;
            }
            return count;
        }
    }
}
