package dev.weir.bench;

import com.lmax.disruptor.EventPoller;
import com.lmax.disruptor.RingBuffer;
import dev.weir.Aggregates;
import dev.weir.Expr;
import dev.weir.Query;
import dev.weir.Schema;
import dev.weir.Source;
import dev.weir.Weir;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongConsumer;

/**
 * A way for an event's time to get from the writer to a callback.
 *
 * @param send the writer's call
 *
 */
record Hop(LongConsumer send, AutoCloseable stop) {
    /** Windows as long as the interval between events, so that each event closes one, which ends at its time. */
    static Hop weir(Weir.Waiting waiting, Path directory, long intervalNanos, LongConsumer arrived) {
        Schema.Builder fields = Schema.builder();
        Expr.OfInteger key = fields.integer("key");
        Expr.OfInteger value = fields.integer("value");
        Query query = Query.groupBy(key)
                .tumbling(Duration.ofNanos(intervalNanos))
                .select(Aggregates.count(), Aggregates.sum(value));
        Weir weir = Weir.builder(fields.build())
                .journal(directory)
                .waiting(waiting)
                .source(Job.SOURCE)
                .query("q", query, row -> arrived.accept(row.windowEnd()))
                .start();
        Source source = weir.source(Job.SOURCE);
        LongConsumer send = time -> {
            source.event(time).set(key, 7).set(value, time & 1023).add();
            source.commit();
        };
        return new Hop(send, weir);
    }

    /** A Chronicle append, then on one spinning thread its read, a Disruptor ring and the callback. */
    static Hop chronicleToDisruptor(Path directory, LongConsumer arrived) {
        BareChronicle journal = new BareChronicle(directory);
        RingBuffer<long[]> ring = RingBuffer.createSingleProducer(() -> new long[1], 256);
        EventPoller<long[]> poller = ring.newPoller();
        ring.addGatingSequences(poller.getSequence());
        EventPoller.Handler<long[]> handler = (slot, sequence, endOfBatch) -> {
            arrived.accept(slot[0]);
            return true;
        };
        AutoCloseable reader = spin(() -> {
            long time = journal.read();
            if (time != BareChronicle.NOTHING) {
                long sequence = ring.next();
                ring.get(sequence)[0] = time;
                ring.publish(sequence);
                poller.poll(handler);
            }
            return time != BareChronicle.NOTHING;
        });
        return new Hop(time -> journal.append(time, 0, 0), () -> {
            try (journal) {
                reader.close();
            }
        });
    }

    /** One shared word between two spinning threads: what is left is the machine's own. */
    static Hop empty(long intervalNanos, LongConsumer arrived) {
        AtomicLong sent = new AtomicLong();
        long[] seen = {0};
        return new Hop(sent::lazySet, spin(() -> {
            long latest = sent.get();
            if (latest == seen[0]) {
                return false;
            }
            seen[0] = seen[0] == 0 ? latest : seen[0] + intervalNanos;
            arrived.accept(seen[0]);
            return true;
        }));
    }

    /** Repeats a step, which says whether it found work, on a new thread until it is closed and finds none. */
    private static AutoCloseable spin(Callable<Boolean> step) {
        AtomicBoolean running = new AtomicBoolean(true);
        FutureTask<Boolean> loop = new FutureTask<>(() -> {
            while (step.call() || running.get()) {
                Thread.onSpinWait();
            }
            return true;
        });
        new Thread(loop, "reader").start();
        return () -> {
            running.set(false);
            loop.get();
        };
    }
}
