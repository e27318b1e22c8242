package dev.weir.flink.internal;

import dev.weir.EventBatch;
import dev.weir.Expressions;
import dev.weir.Metrics;
import dev.weir.Query;
import dev.weir.Reject;
import dev.weir.Row;
import dev.weir.Sink;
import dev.weir.Source;
import dev.weir.Weir;
import dev.weir.flink.Rejected;
import dev.weir.internal.stage.Stage;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalLong;
import org.apache.flink.api.common.accumulators.Accumulator;
import org.apache.flink.api.common.accumulators.LongMaximum;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeutils.base.array.BytePrimitiveArraySerializer;
import org.apache.flink.metrics.Gauge;
import org.apache.flink.runtime.state.KeyGroupRange;
import org.apache.flink.runtime.state.KeyGroupRangeAssignment;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.BoundedOneInput;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.operators.TimestampedCollector;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.streaming.runtime.watermarkstatus.WatermarkStatus;
import org.apache.flink.util.OutputTag;

/**
 * Runs one engine of a stage for each key group of its task. An engine's whole state is the value of its key group's
 * one key, so Flink moves it when the job rescales. The engines have no thread and no file, so there is nothing to
 * close.
 */
@SuppressWarnings("NullAway.Init") // Flink calls open first.
final class ShardOperator<O, T> extends AbstractStreamOperator<T>
        implements OneInputStreamOperator<byte[], T>, BoundedOneInput {
    private static final long serialVersionUID = 1;
    private static final String SOURCE = "flink";
    private static final String QUERY = "query";
    private static final long TICK_MILLIS = 20;

    private record Shard(Integer key, Weir engine, List<Source> sources) {
        Metrics.OfQuery metrics() {
            return engine.metrics().queries().get(0);
        }
    }

    private final HostedDataflow.Factory<?, O> factory;
    private final int stageNumber;
    private final StageRows.Factory<O, T> rowsOut;
    private final int shardCount;
    private final OutputTag<Rejected> rejects;

    private transient List<Shard> shards;
    private transient int firstShard;
    private transient ValueState<byte[]> saved;
    private transient Stage stage;

    // For each of the stage's inputs.
    private transient List<EventBatch> events;
    private transient long[] greatestTimes;

    private transient long watermarkMillis;
    private transient long handedOnMillis;

    ShardOperator(
            HostedDataflow.Factory<?, O> factory,
            int stageNumber,
            int shardCount,
            StageRows.Factory<O, T> rowsOut,
            OutputTag<Rejected> rejects) {
        this.stageNumber = stageNumber;
        this.rowsOut = rowsOut;
        this.rejects = rejects;
        this.factory = factory;
        this.shardCount = shardCount;
    }

    /** Refuses before the job is submitted what every task would refuse. */
    static void check(HostedDataflow<?, ?> dataflow, Stage stage) {
        Weir engine = engine(dataflow, stage, row -> {}, reject -> {}).start();
        try (engine) {
            engine.save(OutputStream.nullOutputStream());
        } catch (IllegalStateException | IOException e) {
            throw new IllegalArgumentException("on Flink, checkpoints take the place of a journal", e);
        }
    }

    private static Weir.Builder engine(
            HostedDataflow<?, ?> dataflow, Stage stage, Sink<Row> rows, Sink<Reject> rejects) {
        Weir.Builder engine = Weir.builder(stage.streams());
        dataflow.configure(engine);
        stage.inputs().forEach(input -> engine.source(sourceName(input), input.stream()));
        return engine.waiting(Weir.Waiting.THREADLESS).explicitWatermarks().query(QUERY, stage.query(), rows, rejects);
    }

    private static String sourceName(Stage.Input input) {
        return (SOURCE + " " + input.stream().name()).strip();
    }

    @Override
    public void open() throws Exception {
        super.open();
        HostedDataflow<?, O> dataflow = factory.create();
        stage = dataflow.stages().get(stageNumber);
        events = stage.inputs().stream()
                .map(input -> EventBatch.of(input.stream().schema()))
                .toList();
        greatestTimes = new long[events.size()];
        Arrays.fill(greatestTimes, Long.MIN_VALUE);
        handedOnMillis = Long.MIN_VALUE;
        watermarkMillis = Long.MIN_VALUE;
        saved = getRuntimeContext()
                .getState(new ValueStateDescriptor<>("engine", BytePrimitiveArraySerializer.INSTANCE));
        startShards(dataflow);
        for (Figure figure : Figure.values()) {
            getMetricGroup().gauge(figure.flinkName(), (Gauge<Long>) () -> total(figure));
        }
        if (stage.query().mode() != Query.Mode.APPEND) {
            // A trigger by the clock fires only in a poll.
            var unused = getProcessingTimeService()
                    .scheduleWithFixedDelay(
                            now -> shards.forEach(shard -> shard.engine.poll()), TICK_MILLIS, TICK_MILLIS);
        }
    }

    private void startShards(HostedDataflow<?, O> dataflow) throws Exception {
        var task = getRuntimeContext().getTaskInfo();
        if (task.getMaxNumberOfParallelSubtasks() != shardCount) {
            throw new IllegalStateException("the query has " + shardCount + " shards, so its max parallelism cannot be "
                    + task.getMaxNumberOfParallelSubtasks() + "; set the shards instead");
        }
        KeyGroupRange groups = KeyGroupRangeAssignment.computeKeyGroupRangeForOperatorIndex(
                shardCount, task.getNumberOfParallelSubtasks(), task.getIndexOfThisSubtask());
        ShardKeys keys = new ShardKeys(shardCount);
        Sink<Row> rows = new Rows(rowsOut.create(dataflow, stage));
        firstShard = groups.getStartKeyGroup();
        shards = new ArrayList<>();
        for (int group : groups) {
            setCurrentKey(keys.of(group));
            byte[] state = saved.value();
            Weir.Builder builder = engine(dataflow, stage, rows, this::reject);
            Weir engine = state == null ? builder.start() : builder.startFrom(new ByteArrayInputStream(state));
            stage.tables().forEach(table -> dataflow.fill(table.name(), engine.lookupTable(table)));
            shards.add(new Shard(
                    keys.of(group),
                    engine,
                    stage.inputs().stream()
                            .map(input -> engine.source(sourceName(input)))
                            .toList()));
        }
    }

    @Override
    public void processElement(StreamRecord<byte[]> parcel) {
        Shard shard = shards.get(Parcel.shard(parcel.getValue()) - firstShard);
        int input = Parcel.input(parcel.getValue());
        EventBatch batch = events.get(input);
        Parcel.open(parcel.getValue(), batch);
        if (Parcel.isGreatestTime(parcel.getValue())) {
            greatestTimes[input] = Math.max(greatestTimes[input], batch.get(0).get(Expressions.eventTime()));
            return;
        }
        shard.sources.get(input).append(batch);
        shard.sources.get(input).commit();
        shard.engine.poll();
    }

    @Override
    public void processWatermark(Watermark watermark) throws Exception {
        // Ignore Flink's final watermark. It would make a query with fill give empty windows without end, and endInput,
        // which comes next, closes the windows.
        if (watermark.getTimestamp() == Long.MAX_VALUE) {
            return;
        }
        for (Shard shard : shards) {
            if (!shard.engine.hasEnded()) {
                shard.sources.forEach(source -> source.watermark(Millis.toWatermark(watermark.getTimestamp())));
                shard.engine.poll();
            }
        }
        watermarkMillis = watermark.getTimestamp();
        long reached = watermarkOfRows();
        if (reached > handedOnMillis) {
            handedOnMillis = reached;
            super.processWatermark(new Watermark(reached));
        }
    }

    /** The watermark to pass on. It is behind the input's watermark while the stage holds rows back. */
    private long watermarkOfRows() {
        long least = Long.MAX_VALUE;
        for (Shard shard : shards) {
            OptionalLong own = stage.outputWatermark(shard.engine, QUERY);
            if (own.isEmpty()) {
                return watermarkMillis;
            }
            least = Math.min(least, own.getAsLong());
        }
        return least == Long.MIN_VALUE ? least : Millis.of(least) - 1;
    }

    /**
     * Only the last stage passes idleness on. A later stage would run ahead of an idle task, and the rows that the task
     * still holds would then be late.
     */
    @Override
    public void processWatermarkStatus(WatermarkStatus status) throws Exception {
        if (stage.handoff() == null) {
            super.processWatermarkStatus(status);
        }
    }

    @Override
    public void endInput() throws Exception {
        for (Shard shard : shards) {
            for (int input = 0; input < greatestTimes.length; input++) {
                if (greatestTimes[input] != Long.MIN_VALUE) {
                    shard.sources.get(input).watermark(greatestTimes[input]);
                }
            }
            shard.engine.end();
        }
        super.processWatermark(Watermark.MAX_WATERMARK);
        for (Figure figure : Figure.values()) {
            getRuntimeContext().getLongCounter(figure.flinkName()).add(total(figure));
        }
        LongMaximum watermark = new LongMaximum();
        LongMaximum delay = new LongMaximum();
        for (Shard shard : shards) {
            shard.metrics().watermark().ifPresent(watermark::add);
            delay.add(shard.metrics().delayToKeepAll().toNanos());
        }
        keepGreatest(Figure.WATERMARK, watermark);
        keepGreatest(Figure.DELAY_TO_KEEP_ALL, delay);
    }

    /** Merges into the task's accumulator, which another query in the same task may have registered already. */
    private void keepGreatest(String name, LongMaximum value) {
        Accumulator<Long, Long> earlier = getRuntimeContext().getAccumulator(name);
        if (earlier == null) {
            getRuntimeContext().addAccumulator(name, value);
        } else {
            earlier.merge(value);
        }
    }

    /** Saves before the barrier is sent. Saving can fire a trigger, and the saved state counts those rows as given. */
    @Override
    public void prepareSnapshotPreBarrier(long checkpointId) throws Exception {
        ByteArrayOutputStream state = new ByteArrayOutputStream();
        for (Shard shard : shards) {
            state.reset();
            shard.engine.save(state);
            setCurrentKey(shard.key);
            saved.update(state.toByteArray());
        }
    }

    private long total(Figure figure) {
        if (figure == Figure.EVENTS) {
            return shards.stream()
                    .flatMap(shard -> shard.engine.metrics().sources().stream())
                    .filter(this::readsAStream)
                    .mapToLong(Metrics.OfSource::events)
                    .sum();
        }
        boolean isOfResult = figure == Figure.ROWS || figure == Figure.WINDOWS_CLOSED;
        return isOfResult && stage.handoff() != null
                ? 0
                : shards.stream().map(Shard::metrics).mapToLong(figure.reader).sum();
    }

    private boolean readsAStream(Metrics.OfSource source) {
        return stage.inputs().stream()
                .anyMatch(input -> !input.isOfStage() && input.origin().equals(source.stream()));
    }

    private void reject(Reject reject) {
        Rejected kept = new Rejected(reject.reason(), reject.detail(), reject.raw(), reject.line());
        output.collect(rejects, new StreamRecord<>(kept, watermarkMillis + 1));
    }

    private final class Rows implements Sink<Row> {
        private final StageRows<T> hosted;
        private final boolean windowed;
        private final TimestampedCollector<T> out = new TimestampedCollector<>(output);

        Rows(StageRows<T> hosted) {
            this.hosted = hosted;
            windowed = stage.query().isWindowed();
        }

        @Override
        public void accept(Row row) throws Exception {
            long onTime = watermarkMillis + 1;
            out.setAbsoluteTimestamp(windowed ? Math.max(onTime, Millis.of(row.windowEnd() - 1)) : onTime);
            hosted.emit(row, out);
        }

        @Override
        public void beginTable() throws Exception {
            out.setAbsoluteTimestamp(watermarkMillis + 1);
            hosted.beginTable(out);
        }
    }
}
