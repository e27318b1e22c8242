package dev.weir.flink;

import dev.weir.Query;
import dev.weir.flink.internal.PackOperator;
import dev.weir.flink.internal.ShardKeys;
import dev.weir.flink.internal.ShardOperator;
import java.util.List;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.api.common.typeinfo.PrimitiveArrayTypeInfo;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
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

    /** Spreads evenly over 1, 2, 3, 4, 6, 8, 12 or 24 tasks. */
    public static final int DEFAULT_SHARDS = 24;

    private static final int MAX_SHARDS = 4096;

    private final HostedQuery.Factory<I, O> factory;
    private final TypeInformation<O> rowType;
    private final int shards;

    private FlinkQuery(HostedQuery.Factory<I, O> factory, TypeInformation<O> rowType, int shards) {
        this.factory = factory;
        this.rowType = rowType;
        this.shards = shards;
    }

    public static <I, O> FlinkQuery<I, O> of(HostedQuery.Factory<I, O> factory, TypeInformation<O> rowType) {
        return new FlinkQuery<>(factory, rowType, DEFAULT_SHARDS);
    }

    /**
     * How many engines share the keys. Each is one key group, so this is the greatest parallelism, and a savepoint
     * restores only with the same number. A stateful query without {@link Query#partitionKeys} always has one.
     */
    public FlinkQuery<I, O> shards(int count) {
        if (count < 1 || count > MAX_SHARDS) {
            throw new IllegalArgumentException("the number of shards is from 1 to " + MAX_SHARDS + ", not " + count);
        }
        return new FlinkQuery<>(factory, rowType, count);
    }

    /**
     * The stream of rows. A row's timestamp is its window's last millisecond, or just past the watermark if that is
     * later or it has no window, so no row is late downstream.
     */
    public SingleOutputStreamOperator<O> applyTo(DataStream<I> input) {
        return applyTo(List.of(input));
    }

    /** The same for the union of several streams, each of which is packed before it crosses the network. */
    public SingleOutputStreamOperator<O> applyTo(List<DataStream<I>> inputs) {
        if (inputs.isEmpty()) {
            throw new IllegalArgumentException("a query needs at least one input");
        }
        StreamExecutionEnvironment flink = inputs.get(0).getExecutionEnvironment();
        if (flink.getConfiguration().get(ExecutionOptions.RUNTIME_MODE) != RuntimeExecutionMode.STREAMING) {
            throw new IllegalArgumentException(
                    "a query needs Flink's STREAMING runtime mode, which also takes bounded input");
        }
        HostedQuery<I, O> hosted = factory.create();
        ShardOperator.check(hosted);
        Query query = hosted.query();
        int count = query.isStateless() || !query.partitionKeys().isEmpty() ? shards : 1;

        DataStream<byte[]> batches = pack(inputs.get(0), count, 0);
        for (int i = 1; i < inputs.size(); i++) {
            batches = batches.union(pack(inputs.get(i), count, i * count / inputs.size()));
        }
        SingleOutputStreamOperator<O> rows = batches.keyBy(new ShardKeys(count), Types.INT)
                .transform("Weir query", rowType, new ShardOperator<>(factory, count, REJECTS))
                .setMaxParallelism(count);
        return flink.getParallelism() > count || count == 1 ? rows.setParallelism(count) : rows;
    }

    private DataStream<byte[]> pack(DataStream<I> input, int count, int firstShard) {
        DataStream<byte[]> batches = input.transform(
                "Weir pack",
                PrimitiveArrayTypeInfo.BYTE_PRIMITIVE_ARRAY_TYPE_INFO,
                new PackOperator<>(factory, count, firstShard));
        // With its input's parallelism it runs in the same task.
        batches.getTransformation()
                .setParallelism(
                        input.getParallelism(), input.getTransformation().isParallelismConfigured());
        return batches;
    }
}
