package dev.weir.bench.flink;

import dev.weir.bench.common.Generator;
import dev.weir.bench.common.Harness;
import dev.weir.bench.common.Workload;
import java.io.Serializable;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.jspecify.annotations.Nullable;

/**
 * Subtask s of p emits events s, s + p, ... into one reused record, and a
 * watermark whenever the highest event time has advanced by {@code -DwatermarkEvery} (1) milliseconds.
 * Where a key's order of arrival settles ties, it emits the events of keys s, s + p, ... instead.
 */
final class GeneratorSource<T> implements SplitlessSource.Records<T> {
    private static final int BATCH = 256;
    /**
     * A Flink watermark is inclusive, hence 1, as in forBoundedOutOfOrderness. With 1 a session can
     * fire just before an on-time event that touches it; {@code -DwatermarkSlack=2} prevents that.
     */
    private static final int SLACK_MS = Integer.getInteger("watermarkSlack", 1);

    private static final int EVERY_MS = Integer.getInteger("watermarkEvery", 1);

    /** Fills {@code reuse}, or a new record when that is null. */
    interface RecordWriter<T> extends Serializable {
        T write(@Nullable T reuse, long index, int key, int payload);
    }

    private final Workload workload;
    private final long events;
    private final RecordWriter<T> writer;

    GeneratorSource(Workload workload, long events, RecordWriter<T> writer) {
        this.workload = workload;
        this.events = events;
        this.writer = writer;
    }

    @Override
    public SplitlessSource.Emitter<T> of(int subtask, int subtasks) {
        return new Reader(subtask, subtasks);
    }

    private final class Reader implements SplitlessSource.Emitter<T> {
        private final boolean byKey = workload == Workload.W6 || workload == Workload.W8;
        private final int subtask;
        private final int subtasks;
        private final int stride;
        private long next;
        private long maxTime;
        private @Nullable T record;

        Reader(int subtask, int subtasks) {
            this.subtask = subtask;
            this.subtasks = subtasks;
            next = byKey ? 0 : subtask;
            stride = byKey ? 1 : subtasks;
        }

        @Override
        public boolean emitSome(ReaderOutput<T> out) {
            if (next < stride) {
                Harness.onSourceStart();
            }
            for (int n = 0; n < BATCH && next < events; n++, next += stride) {
                long h = Generator.splitmix64(next);
                long time = Generator.time(next, h);
                int key = Generator.key(h, workload.keys);
                if (!byKey || key % subtasks == subtask) {
                    record = writer.write(record, next, key, workload.payload(h));
                    out.collect(record, time);
                }
                if (time >= maxTime + EVERY_MS) {
                    maxTime = time;
                    out.emitWatermark(new Watermark(time - Generator.WATERMARK_DELAY_MS - SLACK_MS));
                }
            }
            return next < events;
        }
    }
}
