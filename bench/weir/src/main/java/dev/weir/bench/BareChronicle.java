package dev.weir.bench;

import dev.weir.bench.common.Generator;
import dev.weir.bench.common.Harness;
import dev.weir.bench.common.Totals;
import dev.weir.bench.common.Workload;
import java.nio.file.Path;
import java.util.concurrent.FutureTask;
import net.openhft.chronicle.bytes.Bytes;
import net.openhft.chronicle.queue.ChronicleQueue;
import net.openhft.chronicle.queue.ExcerptAppender;
import net.openhft.chronicle.queue.ExcerptTailer;
import net.openhft.chronicle.wire.DocumentContext;

/** The control: Chronicle Queue used directly, with no checksum and no window. */
final class BareChronicle implements AutoCloseable {
    /** What {@link #read} gives when nothing has come. */
    static final long NOTHING = Long.MIN_VALUE;

    static {
        System.setProperty("chronicle.analytics.disable", "true");
        System.setProperty("chronicle.announcer.disable", "true");
    }

    private final ChronicleQueue queue;
    private final ExcerptAppender appender;
    private final ExcerptTailer tailer;
    private final Bytes<?> staged = Bytes.allocateElasticOnHeap(64);

    /** The caller's thread writes, and any one other reads. */
    BareChronicle(Path directory) {
        queue = ChronicleQueue.singleBuilder(directory).build();
        appender = queue.createAppender();
        tailer = queue.createTailer();
        tailer.singleThreadedCheckDisabled(true);
    }

    void append(long time, long key, long value) {
        staged.clear().writeLong(time).writeLong(key).writeLong(value);
        appender.writeBytes(staged);
    }

    /** The sum of the next event's fields. */
    long read() {
        try (DocumentContext record = tailer.readingDocument()) {
            if (!record.isPresent()) {
                return NOTHING;
            }
            Bytes<?> bytes = record.wire().bytes();
            return bytes.readLong() + bytes.readLong() + bytes.readLong();
        }
    }

    /** Appends each event on its own, and reads them on another thread. */
    static void throughput(Path directory, Workload workload, long events) throws Exception {
        try (BareChronicle journal = new BareChronicle(directory)) {
            FutureTask<Long> sum = new FutureTask<>(() -> journal.readAll(events));
            new Thread(sum, "reader").start();
            Harness.onSourceStart();
            for (long i = 0; i < events; i++) {
                long h = Generator.splitmix64(i);
                journal.append(Generator.time(i, h), Generator.key(h, workload.keys), workload.payload(h));
            }
            Totals totals = new Totals();
            totals.row(0, 0, events, sum.get(), 0, 0);
            Harness.onSinkEnd(totals);
        }
    }

    private long readAll(long events) {
        long sum = 0;
        for (long left = events; left > 0; ) {
            long event = read();
            if (event == NOTHING) {
                Thread.onSpinWait();
            } else {
                sum += event;
                left--;
            }
        }
        return sum;
    }

    @Override
    public void close() {
        tailer.close();
        appender.close();
        queue.close();
    }
}
