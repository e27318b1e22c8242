package dev.weir.flink.internal;

import dev.weir.flink.Rejected;
import dev.weir.internal.stage.Stage;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.flink.api.common.typeinfo.PrimitiveArrayTypeInfo;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.util.OutputTag;

/** Lays out a dataflow's stages as Flink operators: one that packs each input, and one that runs each stage. */
public final class Topology<I, O> {
    private static final int MAX_SHARDS = 4096;

    private final HostedDataflow.Factory<I, O> factory;
    private final Map<String, List<DataStream<I>>> streams;
    private final int shards;
    private final OutputTag<Rejected> rejectsTag;
    private final Map<String, SingleOutputStreamOperator<InputEvent>> earlier = new LinkedHashMap<>();

    public final List<Stage> stages;
    public final SingleOutputStreamOperator<O> rows;

    public Topology(
            HostedDataflow.Factory<I, O> factory,
            Map<String, List<DataStream<I>>> streams,
            TypeInformation<O> rowType,
            int shards,
            OutputTag<Rejected> rejectsTag) {
        checkShards(shards);
        this.factory = factory;
        this.streams = streams;
        this.shards = shards;
        this.rejectsTag = rejectsTag;
        HostedDataflow<I, O> dataflow = factory.create();
        stages = dataflow.stages();
        stages.forEach(stage -> ShardOperator.check(dataflow, stage));
        int last = stages.size() - 1;
        for (int number = 0; number < last; number++) {
            earlier.put(
                    stages.get(number).name(),
                    addStage(
                            number,
                            InputEvent.TYPE,
                            (own, stage) -> new StageRows.Handed(Objects.requireNonNull(stage.handoff()))));
        }
        rows = addStage(last, rowType, (own, stage) -> new StageRows.Hosted<>(own));
    }

    public static void checkShards(int count) {
        if (count < 1 || count > MAX_SHARDS) {
            throw new IllegalArgumentException("the number of shards is from 1 to " + MAX_SHARDS + ", not " + count);
        }
    }

    /** Names the state of every stage, so that a savepoint finds it again. */
    public void uid(String uid) {
        rows.uid(uid);
        earlier.forEach((name, stage) -> stage.uid(uid + ", " + name));
    }

    public List<DataStream<Rejected>> rejects() {
        return Stream.<SingleOutputStreamOperator<?>>concat(earlier.values().stream(), Stream.of(rows))
                .<DataStream<Rejected>>map(stage -> stage.getSideOutput(rejectsTag))
                .toList();
    }

    private <T> SingleOutputStreamOperator<T> addStage(
            int number, TypeInformation<T> type, StageRows.Factory<O, T> rowsOut) {
        Stage stage = stages.get(number);
        int count = stage.split() == Stage.Split.NOT_AT_ALL ? 1 : shards;
        List<DataStream<byte[]>> packed = new ArrayList<>();
        for (int input = 0; input < stage.inputs().size(); input++) {
            Stage.Input read = stage.inputs().get(input);
            List<? extends DataStream<?>> parts = read.isOfStage()
                    ? List.of(Objects.requireNonNull(earlier.get(read.origin())))
                    : Objects.requireNonNull(streams.get(read.origin()));
            for (int part = 0; part < parts.size(); part++) {
                packed.add(pack(
                        parts.get(part), new PackOperator.Place(number, input, count, part * count / parts.size())));
            }
        }
        SingleOutputStreamOperator<T> operator = packed.stream()
                .reduce((one, other) -> one.union(other))
                .orElseThrow()
                .keyBy(new ShardKeys(count), Types.INT)
                .transform(
                        stages.size() == 1 ? "Weir query" : "Weir " + stage.name(),
                        type,
                        new ShardOperator<>(factory, number, count, rowsOut, rejectsTag))
                .setDescription(stage.toString())
                .setMaxParallelism(count);
        return operator.getExecutionEnvironment().getParallelism() > count || count == 1
                ? operator.setParallelism(count)
                : operator;
    }

    private <T> DataStream<byte[]> pack(DataStream<T> input, PackOperator.Place place) {
        DataStream<byte[]> batches = input.transform(
                "Weir pack",
                PrimitiveArrayTypeInfo.BYTE_PRIMITIVE_ARRAY_TYPE_INFO,
                new PackOperator<T, I>(factory, place));
        // With its input's parallelism it runs in the same task.
        batches.getTransformation()
                .setParallelism(
                        input.getParallelism(), input.getTransformation().isParallelismConfigured());
        return batches;
    }
}
