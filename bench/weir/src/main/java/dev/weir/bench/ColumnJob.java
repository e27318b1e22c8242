package dev.weir.bench;

import dev.weir.EventBatch;
import dev.weir.Source;
import dev.weir.bench.common.Generator;
import dev.weir.bench.common.Workload;

/** The same events from a feed that has them in arrays. Filling those is part of the time. */
final class ColumnJob extends NumberJob {
    private static final int EVENTS_PER_BATCH = 1024;

    private final EventBatch batch = EventBatch.of(schema());
    private final long[] times = new long[EVENTS_PER_BATCH];
    private final long[] keys = new long[EVENTS_PER_BATCH];
    private final long[] values = new long[EVENTS_PER_BATCH];

    ColumnJob(Workload workload) {
        super(workload);
    }

    @Override
    public void feed(Source source, long from, long to) {
        for (long first = from; first < to; first += EVENTS_PER_BATCH) {
            int count = (int) Math.min(EVENTS_PER_BATCH, to - first);
            generate(first, count);
            batch.clear();
            batch.columns(0, count)
                    .times(times)
                    .set(key, keys)
                    .set(value, values)
                    .add();
            source.append(batch);
        }
    }

    private void generate(long first, int count) {
        for (int i = 0; i < count; i++) {
            long h = Generator.splitmix64(first + i);
            times[i] = Generator.time(first + i, h) * NANOS_PER_MS;
            keys[i] = Generator.key(h, workload.keys);
            values[i] = workload.payload(h);
        }
    }
}
