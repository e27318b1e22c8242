package dev.weir.flink;

import dev.weir.flink.internal.HostedDataflow;
import dev.weir.flink.internal.Topology;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.co.CoProcessFunction;
import org.apache.flink.util.Collector;
import org.apache.flink.util.OutputTag;

/**
 * Applies a query to streams, under their Flink watermarks. Immutable.
 *
 * <pre>{@code
 * var candles = FlinkQuery.of(Candles::new, TypeInformation.of(Candle.class)).applyTo(trades).uid("candles");
 * var rejects = candles.getSideOutput(FlinkQuery.REJECTS);
 * }</pre>
 */
public final class FlinkQuery<I, O> {
    /** The side output of the events that did not count. */
    public static final OutputTag<Rejected> REJECTS =
            new OutputTag<>("weir-rejects", TypeInformation.of(Rejected.class));

    /** The default number of shards, which spreads evenly over 1, 2, 3, 4, 6, 8, 12 or 24 tasks. */
    public static final int DEFAULT_SHARDS = 24;

    private final HostedQuery.Factory<I, O> factory;
    private final TypeInformation<O> rowType;
    private final int shards;

    private FlinkQuery(HostedQuery.Factory<I, O> factory, TypeInformation<O> rowType, int shards) {
        this.factory = factory;
        this.rowType = rowType;
        this.shards = shards;
    }

    /** A query with {@link #DEFAULT_SHARDS}. {@code rowType} describes what {@link HostedQuery#emit} collects. */
    public static <I, O> FlinkQuery<I, O> of(HostedQuery.Factory<I, O> factory, TypeInformation<O> rowType) {
        return new FlinkQuery<>(factory, rowType, DEFAULT_SHARDS);
    }

    /**
     * How many engines share the keys. Each is one key group, so this is the greatest parallelism, and a savepoint
     * restores only with the same number. A stage that cannot be split by key always has one.
     */
    public FlinkQuery<I, O> shards(int count) {
        Topology.checkShards(count);
        return new FlinkQuery<>(factory, rowType, count);
    }

    /**
     * Adds the query to the job, and returns the stream of its rows. A row's timestamp is its window's last
     * millisecond, or just past the watermark if that is later or it has no window, so no row is late downstream.
     */
    public SingleOutputStreamOperator<O> applyTo(DataStream<I> input) {
        return applyTo(List.of(input));
    }

    /**
     * Like {@link #applyTo(DataStream)}, for the union of several streams. Prefer it to Flink's own union, since each
     * stream is then batched before it crosses the network.
     */
    public SingleOutputStreamOperator<O> applyTo(List<DataStream<I>> inputs) {
        if (inputs.isEmpty()) {
            throw new IllegalArgumentException("a query needs at least one input");
        }
        StreamExecutionEnvironment flink = inputs.get(0).getExecutionEnvironment();
        if (flink.getConfiguration().get(ExecutionOptions.RUNTIME_MODE) != RuntimeExecutionMode.STREAMING) {
            throw new IllegalArgumentException(
                    "a query needs Flink's STREAMING runtime mode, which also takes bounded input");
        }
        HostedQuery.Factory<I, O> hosted = factory;
        Topology<I, O> topology = new Topology<>(
                () -> new HostedDataflow.OfOneStream<>(hosted.create()), Map.of("", inputs), rowType, shards, REJECTS);
        if (topology.stages.size() == 1) {
            return topology.rows;
        }
        SingleOutputStreamOperator<O> rows = topology.rows
                .connect(topology.rejects().stream()
                        .reduce((one, other) -> one.union(other))
                        .orElseThrow())
                .process(new RejectsAside<>(), rowType)
                .name("Weir rejects");
        // With the last stage's parallelism it keeps the order of each key's rows.
        rows.getTransformation()
                .setParallelism(
                        topology.rows.getParallelism(),
                        topology.rows.getTransformation().isParallelismConfigured());
        return rows;
    }

    /** Gives the rejects of all stages as one side output. */
    private static final class RejectsAside<O> extends CoProcessFunction<O, Rejected, O> {
        private static final long serialVersionUID = 1;

        @Override
        public void processElement1(O row, Context context, Collector<O> out) {
            out.collect(row);
        }

        @Override
        public void processElement2(Rejected reject, Context context, Collector<O> out) {
            context.output(REJECTS, reject);
        }
    }
}
