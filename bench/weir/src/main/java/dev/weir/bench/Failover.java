package dev.weir.bench;

import dev.weir.Link;
import dev.weir.Row;
import dev.weir.Sink;
import dev.weir.Source;
import dev.weir.Standby;
import dev.weir.Weir;
import dev.weir.bench.common.Workload;
import dev.weir.standby.AeronLink;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntConsumer;

/** What a standby costs its primary, and how soon it takes over. The standby runs in this JVM, on the same two cores. */
public final class Failover {
    private static final InetSocketAddress ADDRESS = new InetSocketAddress(InetAddress.getLoopbackAddress(), 19_600);
    private static final String SECRET = "bench";
    private static final int ROUNDS = 5;
    private static final int TRIPS = 50_000;
    private static final long EVENTS = 50_000_000;
    private static final long EVENTS_OF_A_MILLION_KEYS = 5_000_000;

    private Failover() {}

    public static void main(String[] args) throws Exception {
        double[] speed = new double[ROUNDS];
        double[] trip = new double[ROUNDS];
        double[] takeOver = new double[ROUNDS];
        for (int round = -1; round < ROUNDS; round++) {
            double alone = eventsPerCpuSecond(false);
            double replicating = eventsPerCpuSecond(true);
            double bare = bareRoundTrip();
            double commit = replicatedCommit();
            double seconds = secondsToFirstRow();
            System.out.printf(
                    Locale.ROOT,
                    "%.1f and %.1f million events a CPU second; %.1f and %.1f us; first row after %.2f s%n",
                    alone / 1e6,
                    replicating / 1e6,
                    bare / 1e3,
                    commit / 1e3,
                    seconds);
            if (round >= 0) {
                speed[round] = replicating / alone;
                trip[round] = commit / bare;
                takeOver[round] = seconds;
            }
        }
        System.out.printf(
                Locale.ROOT,
                "medians: asynchronous %.2fx the speed; a replicated commit %.2fx a round trip; first row after %.2f s%n",
                median(speed),
                median(trip),
                median(takeOver));
    }

    private static double median(double[] values) {
        Arrays.sort(values);
        return values[values.length / 2];
    }

    private static Standby standby(Scratch scratch) {
        return Standby.start(scratch.path.resolve("copy"), AeronLink.listen(ADDRESS), SECRET, warning -> {});
    }

    private static Weir.Builder engine(Job job, Path directory, Sink<Row> sink) {
        return job.builder().journal(directory).query("q", job.query(), sink).onWarning(warning -> {});
    }

    private static Weir.Builder primary(Job job, Scratch scratch) {
        return engine(job, scratch.path.resolve("own"), row -> {}).replicate(AeronLink.toStandby(ADDRESS), SECRET);
    }

    /** W1, by the CPU time of all threads but the standby's. On loopback the sender also pays for the kernel's receiving. */
    private static double eventsPerCpuSecond(boolean replicates) throws IOException {
        Job job = new NumberJob(Workload.W1);
        try (Scratch scratch = new Scratch();
                Standby standby = replicates ? standby(scratch) : null;
                Weir weir = (replicates ? primary(job, scratch) : engine(job, scratch.path, row -> {})).start()) {
            long before = primarysCpuNanos();
            job.feed(weir.source(Job.SOURCE), 0, EVENTS);
            weir.end();
            while (weir.metrics().replication().filter(link -> link.lag() > 0).isPresent()) {
                LockSupport.parkNanos(1_000_000);
            }
            return EVENTS * 1e9 / (primarysCpuNanos() - before);
        }
    }

    private static long primarysCpuNanos() {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> !thread.getName().startsWith("weir-standby"))
                .mapToLong(thread ->
                        Math.max(0, ManagementFactory.getThreadMXBean().getThreadCpuTime(thread.getId())))
                .sum();
    }

    /** An echo over the same link, with no journal and no protocol. */
    private static double bareRoundTrip() throws InterruptedException {
        AtomicBoolean running = new AtomicBoolean(true);
        try (Link far = AeronLink.listen(ADDRESS);
                Link near = AeronLink.toStandby(ADDRESS)) {
            Thread echo = new Thread(() -> {
                byte[] message = new byte[Link.MAX_MESSAGE_BYTES];
                for (int length = 0; running.get(); ) {
                    length = length > 0 && !far.send(message, length) ? length : far.receive(message);
                }
            });
            echo.start();
            byte[] message = new byte[Link.MAX_MESSAGE_BYTES];
            double nanos = medianNanos(trip -> {
                while (!near.send(message, 96)) {
                    near.receive(message);
                }
                while (near.receive(message) == 0) {
                    Thread.onSpinWait();
                }
            });
            running.set(false);
            echo.join();
            return nanos;
        }
    }

    private static double replicatedCommit() throws IOException {
        Job job = new NumberJob(Workload.W1);
        try (Scratch scratch = new Scratch();
                Standby standby = standby(scratch);
                Weir weir = primary(job, scratch)
                        .durability(Weir.Durability.REPLICATED)
                        .waiting(Weir.Waiting.INLINE)
                        .start()) {
            Source source = weir.source(Job.SOURCE);
            return medianNanos(trip -> {
                job.feed(source, trip, trip + 1L);
                source.commit();
            });
        }
    }

    private static double medianNanos(IntConsumer trip) {
        double[] nanos = new double[TRIPS];
        for (int i = 0; i < TRIPS; i++) {
            long began = System.nanoTime();
            trip.accept(i);
            nanos[i] = (double) (System.nanoTime() - began);
        }
        return median(nanos);
    }

    /** A million keys in one window. The time runs from the call of promote to the first row of that window. */
    private static double secondsToFirstRow() throws IOException, InterruptedException {
        Job job = new NumberJob(Workload.W5, 3_600_000, 3_600_000);
        AtomicLong firstRowAt = new AtomicLong();
        try (Scratch scratch = new Scratch();
                Standby standby = standby(scratch)) {
            Weir.Builder successor = engine(job, scratch.path.resolve("copy"), row -> {
                if (firstRowAt.get() == 0) {
                    firstRowAt.set(System.nanoTime());
                }
            });
            standby.keepWarm(() -> successor);
            try (Weir weir = primary(job, scratch).start()) {
                // A million events a second, which leaves the standby a share of the cores.
                for (long sent = 0; sent < EVENTS_OF_A_MILLION_KEYS; sent += 10_000) {
                    job.feed(weir.source(Job.SOURCE), sent, sent + 10_000);
                    Thread.sleep(10);
                }
            }
            long began = System.nanoTime();
            standby.promote();
            try (Weir weir = successor.startFrom(standby)) {
                weir.end();
            }
            return (firstRowAt.get() - began) / 1e9;
        }
    }
}
