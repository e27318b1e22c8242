package dev.weir.bench.jet;

import com.hazelcast.config.Config;
import com.hazelcast.config.JoinConfig;
import com.hazelcast.core.Hazelcast;
import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.jet.JetService;
import com.hazelcast.jet.Job;
import com.hazelcast.jet.aggregate.AggregateOperation;
import com.hazelcast.jet.aggregate.AggregateOperation1;
import com.hazelcast.jet.core.AbstractProcessor;
import com.hazelcast.jet.core.DAG;
import com.hazelcast.jet.core.Edge;
import com.hazelcast.jet.core.EventTimePolicy;
import com.hazelcast.jet.core.Partitioner;
import com.hazelcast.jet.core.ProcessorMetaSupplier;
import com.hazelcast.jet.core.Vertex;
import com.hazelcast.jet.core.Watermark;
import com.hazelcast.jet.core.WatermarkPolicy;
import com.hazelcast.jet.datamodel.KeyedWindowResult;
import com.hazelcast.jet.pipeline.Pipeline;
import com.hazelcast.jet.pipeline.Sinks;
import com.hazelcast.jet.pipeline.Sources;
import com.hazelcast.jet.pipeline.StreamStage;
import com.hazelcast.jet.pipeline.WindowDefinition;
import dev.weir.bench.common.Accumulator;
import dev.weir.bench.common.Accumulator.Result;
import dev.weir.bench.common.Generator;
import dev.weir.bench.common.Harness;
import dev.weir.bench.common.Totals;
import dev.weir.bench.common.Workload;
import org.jspecify.annotations.Nullable;

/**
 * Hazelcast Jet: one embedded member, {@code p} cooperative threads, no snapshots.
 * {@code -DsingleStage=true} skips the local pre-aggregation stage.
 */
public final class HazelcastJet {
    private static final boolean SINGLE_STAGE = Boolean.getBoolean("singleStage");

    /** Not reusable: Jet passes events between processors by reference. */
    record Event(long time, Integer key, int payload, boolean isTrade) {}

    private HazelcastJet() {}

    public static void main(String[] args) throws Exception {
        HazelcastInstance member = Hazelcast.newHazelcastInstance(isolatedConfig());
        try {
            Harness.measure(
                    SINGLE_STAGE ? "jet-1stage" : "jet",
                    args,
                    (workload, events) ->
                            start(member.getJet(), workload, events).join());
        } finally {
            member.getLifecycleService().terminate();
        }
    }

    private static Job start(JetService jet, Workload workload, long events) {
        return switch (workload) {
            case W6, W8, W9 -> throw new IllegalArgumentException("not implemented on Jet: " + workload);
            case W7 -> jet.newJob(intervalJoin(workload, events));
            default -> jet.newJob(pipeline(workload, events));
        };
    }

    /** One source feeds both sides, so that neither runs ahead. */
    private static DAG intervalJoin(Workload workload, long events) {
        EventTimePolicy<Event> policy = EventTimePolicy.eventTimePolicy(
                Event::time,
                (event, time) -> event,
                WatermarkPolicy.limitingLag(Generator.WATERMARK_DELAY_MS),
                Integer.getInteger("watermarkEvery", 1),
                0,
                0);
        DAG dag = new DAG();
        Vertex source = dag.newVertex("generator", () -> new GeneratorP(workload, events, policy));
        Vertex join = dag.newVertex("join", IntervalJoinP::new);
        Vertex sink = dag.newVertex("totals", TotalsP::new);
        return dag.edge(Edge.between(source, join).partitioned(Event::key, Partitioner.HASH_CODE))
                .edge(Edge.between(join, sink).isolated());
    }

    /** Loopback only, with every form of discovery and phone-home off. */
    private static Config isolatedConfig() {
        Config config = new Config()
                .setClusterName("peers")
                .setProperty("hazelcast.phone.home.enabled", "false")
                .setProperty("hazelcast.socket.bind.any", "false")
                .setProperty("hazelcast.local.localAddress", "127.0.0.1")
                .setProperty("hazelcast.logging.type", "none");
        config.getNetworkConfig().setPort(0).getInterfaces().setEnabled(true).addInterface("127.0.0.1");
        JoinConfig join = config.getNetworkConfig().getJoin();
        join.getMulticastConfig().setEnabled(false);
        join.getAutoDetectionConfig().setEnabled(false);
        join.getTcpIpConfig().setEnabled(false);
        config.getMetricsConfig().setEnabled(false);
        config.getJetConfig().setEnabled(true).setCooperativeThreadCount(Harness.PARALLELISM);
        return config;
    }

    private static Pipeline pipeline(Workload workload, long events) {
        Pipeline pipeline = Pipeline.create();
        StreamStage<Event> source = pipeline.readFrom(Sources.<Event>streamFromProcessorWithWatermarks(
                        "generator",
                        true,
                        policy -> ProcessorMetaSupplier.of(
                                Harness.PARALLELISM, () -> new GeneratorP(workload, events, policy))))
                .withTimestamps(Event::time, Generator.WATERMARK_DELAY_MS);
        (SINGLE_STAGE ? source.rebalance() : source)
                .groupingKey(Event::key)
                .window(window(workload))
                .aggregate(aggregate(workload))
                .writeTo(Sinks.fromProcessor("totals", ProcessorMetaSupplier.of(Harness.PARALLELISM, TotalsP::new)));
        return pipeline;
    }

    private static WindowDefinition window(Workload w) {
        return w == Workload.W4
                ? WindowDefinition.session(Workload.SESSION_GAP_MS)
                : WindowDefinition.sliding(w.sizeMs, w.slideMs);
    }

    /** No deduct function, because min and max cannot be undone. */
    private static AggregateOperation1<Event, Accumulator, Result> aggregate(Workload workload) {
        return AggregateOperation.withCreate(workload::newAccumulator)
                .<Event>andAccumulate((acc, event) -> acc.add(event.payload))
                .andCombine(Accumulator::merge)
                .andExportFinish(Accumulator::result);
    }

    /** Cooperative source that emits its own watermarks, at the stride the window asks for. */
    private static final class GeneratorP extends AbstractProcessor {
        private final Workload workload;
        private final long events;
        private final EventTimePolicy<? super Event> policy;
        private int stride;
        private long next;
        private long nextWatermark;
        private @Nullable Object pendingEvent;
        private @Nullable Watermark pendingWatermark;

        GeneratorP(Workload workload, long events, EventTimePolicy<? super Event> policy) {
            this.workload = workload;
            this.events = events;
            this.policy = policy;
        }

        @Override
        protected void init(Context context) {
            next = context.globalProcessorIndex();
            stride = context.totalParallelism();
        }

        @Override
        public boolean complete() {
            if (next < stride) {
                Harness.onSourceStart();
            }
            while (emitPending()) {
                if (next >= events) {
                    return true;
                }
                generate();
            }
            return false;
        }

        private void generate() {
            long h = Generator.splitmix64(next);
            long time = Generator.time(next, h);
            boolean isTrade = workload == Workload.W7 && Generator.isTrade(next);
            next += stride;
            Event event = new Event(time, Generator.key(h, workload.keys), workload.payload(h), isTrade);
            pendingEvent = policy.wrapFn().apply(event, time);
            long watermark = time - Generator.WATERMARK_DELAY_MS;
            if (watermark >= nextWatermark) {
                long frame = policy.watermarkThrottlingFrameSize();
                pendingWatermark = new Watermark(watermark - watermark % frame);
                nextWatermark = pendingWatermark.timestamp() + frame;
            }
        }

        private boolean emitPending() {
            if (pendingEvent != null && !tryEmit(pendingEvent)) {
                return false;
            }
            pendingEvent = null;
            if (pendingWatermark != null && !tryEmit(pendingWatermark)) {
                return false;
            }
            pendingWatermark = null;
            return true;
        }
    }

    private static final class TotalsP extends AbstractProcessor {
        private final Totals totals = new Totals();

        @Override
        protected boolean tryProcess(int ordinal, Object item) {
            if (item instanceof IntervalJoinP.Pair pair) {
                totals.pair(pair.key(), pair.tradedAt(), pair.size(), pair.quotedAt(), pair.bid());
            } else {
                KeyedWindowResult<?, ?> row = (KeyedWindowResult<?, ?>) item;
                totals.row((Integer) row.key(), row.end(), (Result) row.result());
            }
            return true;
        }

        @Override
        public boolean tryProcessWatermark(Watermark watermark) {
            return true;
        }

        @Override
        public boolean complete() {
            Harness.onSinkEnd(totals);
            return true;
        }
    }
}
