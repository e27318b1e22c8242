package dev.weir.flink.bench;

import java.io.Serializable;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.api.connector.source.lib.NumberSequenceSource;
import org.apache.flink.api.connector.source.lib.NumberSequenceSource.NumberSequenceSplit;
import org.apache.flink.core.io.InputStatus;
import org.apache.flink.core.io.SimpleVersionedSerializer;

/**
 * 1,000 events a millisecond, up to 100 ms out of order, each a function of its number. The tasks take turns, so that
 * their times stay level, and each fills one record over and over. It has no use for splits, and so borrows the
 * enumerator of a sequence and asks it for none.
 */
record Events<T>(Workload workload, long count, Filler<T> filler)
        implements Source<T, NumberSequenceSplit, Collection<NumberSequenceSplit>> {
    /** When this process's source began. */
    static volatile long beganMillis;

    private static final NumberSequenceSource SEQUENCE = new NumberSequenceSource(0, 1);
    private static final int DISORDER = 100;

    /** Fills the record, or a new one for null. */
    interface Filler<T> extends Serializable {
        T fill(T record, int key, int value);
    }

    static long mix(long x) {
        long z = x + 0x9E3779B97F4A7C15L;
        z = (z ^ z >>> 30) * 0xBF58476D1CE4E5B9L;
        z = (z ^ z >>> 27) * 0x94D049BB133111EBL;
        return z ^ z >>> 31;
    }

    @Override
    public SourceReader<T, NumberSequenceSplit> createReader(SourceReaderContext task) {
        return new SourceReader<>() {
            private final int tasks = task.currentParallelism();
            private long next = task.getIndexOfSubtask();
            private long greatest;
            private T record;

            @Override
            public InputStatus pollNext(ReaderOutput<T> out) {
                if (next < tasks) {
                    beganMillis = System.currentTimeMillis();
                }
                for (int i = 0; i < 256 && next < count; i++, next += tasks) {
                    long bits = mix(next);
                    long time = 1_000_000 + next / 1_000 - (bits & 0xFFFF) % (DISORDER + 1);
                    int key = (int) ((bits >>> 16 & 0xFFFF_FFFFL) % workload.keys);
                    record = filler.fill(record, key, (int) ((bits >>> 48) % 1_000));
                    out.collect(record, time);
                    if (time > greatest) {
                        greatest = time;
                        // One for Flink's inclusive watermark, and one since its sessions close a millisecond early.
                        out.emitWatermark(new Watermark(time - DISORDER - 2));
                    }
                }
                return next < count ? InputStatus.MORE_AVAILABLE : InputStatus.END_OF_INPUT;
            }

            @Override
            public CompletableFuture<Void> isAvailable() {
                return CompletableFuture.completedFuture(null);
            }

            @Override
            public List<NumberSequenceSplit> snapshotState(long checkpointId) {
                throw new UnsupportedOperationException("the benchmark takes no checkpoints");
            }

            @Override
            public void start() {}

            @Override
            public void addSplits(List<NumberSequenceSplit> splits) {}

            @Override
            public void notifyNoMoreSplits() {}

            @Override
            public void close() {}
        };
    }

    @Override
    public Boundedness getBoundedness() {
        return Boundedness.BOUNDED;
    }

    @Override
    public SplitEnumerator<NumberSequenceSplit, Collection<NumberSequenceSplit>> createEnumerator(
            SplitEnumeratorContext<NumberSequenceSplit> context) {
        return SEQUENCE.createEnumerator(context);
    }

    @Override
    public SplitEnumerator<NumberSequenceSplit, Collection<NumberSequenceSplit>> restoreEnumerator(
            SplitEnumeratorContext<NumberSequenceSplit> context, Collection<NumberSequenceSplit> splits) {
        return SEQUENCE.restoreEnumerator(context, splits);
    }

    @Override
    public SimpleVersionedSerializer<NumberSequenceSplit> getSplitSerializer() {
        return SEQUENCE.getSplitSerializer();
    }

    @Override
    public SimpleVersionedSerializer<Collection<NumberSequenceSplit>> getEnumeratorCheckpointSerializer() {
        return SEQUENCE.getEnumeratorCheckpointSerializer();
    }
}
