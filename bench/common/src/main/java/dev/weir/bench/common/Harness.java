package dev.weir.bench.common;

import com.sun.management.OperatingSystemMXBean;
import com.sun.management.ThreadMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Runs a warm-up job, then the measured job, and prints one line. The clock runs from the first
 * source starting to the last sink finishing: no start-up or planning, but the final flush counts.
 *
 * <p>Properties: {@code p} parallelism (1), {@code warmup} events (a third of EVENTS; 0 for none).
 */
public final class Harness {
    public static final int PARALLELISM = Integer.getInteger("p", 1);

    /** Processes events 0 to {@code events - 1} and returns once every window is emitted. */
    public interface Job {
        void run(Workload workload, long events) throws Exception;
    }

    private record Sample(long nanos, long cpuNanos, long machineCpuNanos, long allocatedBytes) {
        static Sample now() {
            long allocatedBytes = allocatedByAllThreads();
            return new Sample(
                    System.nanoTime(),
                    ((OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean()).getProcessCpuTime(),
                    busyMachineNanos(),
                    allocatedBytes);
        }
    }

    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

    private static @Nullable Sample start;
    private static @Nullable Sample end;
    private static Totals totals = new Totals();
    private static long halfwayBytes = -1;
    private static long firstResultUptimeMs = -1;

    private Harness() {}

    public static synchronized void onSourceStart() {
        if (start == null) {
            start = Sample.now();
        }
    }

    /** Counts allocation only from here, where half of the events are done and the state has reached its size. */
    public static synchronized void onHalfway() {
        halfwayBytes = allocatedByAllThreads();
    }

    /** The total that includes ended threads came in JDK 17.0.9, so it is not in the API of release 17. */
    private static long allocatedByAllThreads() {
        try {
            return (long)
                    ThreadMXBean.class.getMethod("getTotalThreadAllocatedBytes").invoke(THREADS);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("the benchmarks need JDK 17.0.9 or later", e);
        }
    }

    static synchronized void onResult() {
        if (firstResultUptimeMs < 0) {
            firstResultUptimeMs = ManagementFactory.getRuntimeMXBean().getUptime();
        }
    }

    public static synchronized void onSinkEnd(Totals part) {
        totals.add(part);
        end = Sample.now();
    }

    public static void measure(String peer, String[] args, Job job) throws Exception {
        if (args.length != 2) {
            throw new IllegalArgumentException("usage: WORKLOAD EVENTS");
        }
        Workload workload = Workload.valueOf(args[0]);
        long events = Long.parseLong(args[1]);
        long warmup = Long.getLong("warmup", events / 3);
        if (warmup > 0) {
            reset();
            job.run(workload, warmup);
            System.gc();
        }
        reset();
        job.run(workload, events);
        print(peer, workload, events);
    }

    private static synchronized void reset() {
        start = null;
        halfwayBytes = -1;
        totals = new Totals();
    }

    private static synchronized void print(String peer, Workload workload, long events) {
        if (start == null || end == null) {
            throw new IllegalStateException("the job did not report its start and its end");
        }
        double bytesPerEvent = halfwayBytes < 0
                ? (double) (end.allocatedBytes - start.allocatedBytes) / events
                : 2.0 * (end.allocatedBytes - halfwayBytes) / events;
        double seconds = (end.nanos - start.nanos) / 1e9;
        double cores = (end.cpuNanos - start.cpuNanos) / 1e9 / seconds;
        double otherCores = Math.max(0, (end.machineCpuNanos - start.machineCpuNanos) / 1e9 / seconds - cores);
        System.out.printf(
                Locale.ROOT,
                "peer=%s workload=%s events=%d seconds=%.3f events_per_s=%.0f rows=%d checksum=%d/%d digest=%016x"
                        + " p=%d cores=%.2f other_cores=%.2f alloc_b_per_event=%.4f peak_rss_mb=%d first_result_ms=%d%n",
                peer,
                workload,
                events,
                seconds,
                events / seconds,
                totals.rows,
                totals.count,
                totals.sum,
                totals.digest,
                PARALLELISM,
                cores,
                otherCores,
                bytesPerEvent,
                peakRssMb(),
                firstResultUptimeMs);
    }

    private static long peakRssMb() {
        return procField("/proc/self/status", "VmHWM:", 1) / 1024;
    }

    /** User, nice, system and steal time of the whole machine: shows when neighbours disturbed a run. */
    private static long busyMachineNanos() {
        return procField("/proc/stat", "cpu ", 1, 2, 3, 8) * 10_000_000;
    }

    /** Sum of some columns of the first line that starts with {@code prefix}; 0 without procfs. */
    private static long procField(String file, String prefix, int... columns) {
        try {
            for (String line : Files.readAllLines(Path.of(file))) {
                if (line.startsWith(prefix)) {
                    String[] fields = line.split("\\s+", -1);
                    long sum = 0;
                    for (int column : columns) {
                        sum += Long.parseLong(fields[column]);
                    }
                    return sum;
                }
            }
            return 0;
        } catch (IOException noProcfs) {
            return 0;
        }
    }
}
