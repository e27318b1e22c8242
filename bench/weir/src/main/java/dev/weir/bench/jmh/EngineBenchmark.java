package dev.weir.bench.jmh;

import dev.weir.Expressions;
import dev.weir.Query;
import dev.weir.Source;
import dev.weir.Weir;
import dev.weir.bench.Job;
import dev.weir.bench.NumberJob;
import dev.weir.bench.common.Totals;
import dev.weir.bench.common.Workload;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** The cost of an event on one thread, with no journal: of the ring alone, and with each kind of window and the sketch. */
@State(Scope.Thread)
@SuppressWarnings("NullAway.Init")
public class EngineBenchmark {
    private static final int BATCH = 1000;

    @Param({"ring", "tumbling", "sliding", "sessions", "sketch"})
    public String part;

    private Job job;
    private Weir weir;
    private Source source;
    private long next;

    @Setup
    public void start() {
        job = new NumberJob(
                switch (part) {
                    case "sliding" -> Workload.W2;
                    case "sketch" -> Workload.W3;
                    case "sessions" -> Workload.W4;
                    default -> Workload.W1;
                });
        Query query = part.equals("ring")
                ? Query.where(Expressions.literal(false)).select(Expressions.eventTime())
                : job.query();
        weir = job.builder()
                .waiting(Weir.Waiting.THREADLESS)
                .query(part, query, job.sink(new Totals()))
                .start();
        source = weir.source(Job.SOURCE);
    }

    @Benchmark
    @OperationsPerInvocation(BATCH)
    public int event() {
        job.feed(source, next, next + BATCH);
        next += BATCH;
        source.commit();
        return weir.poll();
    }

    @TearDown
    public void stop() {
        weir.close();
    }
}
