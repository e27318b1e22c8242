package dev.weir.flink.bench;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.flink.api.common.JobExecutionResult;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;

/**
 * Runs each workload with each contender in turn, on the cluster at a port of 127.0.0.1, and fails unless all give the
 * same rows. A run lasts from the first source's start to the last row, with heap state and no checkpoints.
 */
public final class Benchmark {
    private record Run(double eventsPerSecond, String rows) {}

    private Benchmark() {}

    public static void main(String[] args) throws Exception {
        int port = Integer.parseInt(args[0]);
        double scale = args.length > 1 ? Double.parseDouble(args[1]) : 1;
        int rounds = args.length > 2 ? Integer.parseInt(args[2]) : 3;
        List<Workload> workloads = args.length > 3
                ? Arrays.stream(args).skip(3).map(Workload::valueOf).toList()
                : List.of(Workload.values());
        for (Workload workload : workloads) {
            long events = (long) (workload.events * scale);
            round(port, workload, events / 3);
            Map<Contender, List<Run>> runs = new EnumMap<>(Contender.class);
            for (int i = 0; i < rounds; i++) {
                round(port, workload, events)
                        .forEach((contender, run) -> runs.computeIfAbsent(contender, any -> new ArrayList<>())
                                .add(run));
            }
            report(workload, events, runs);
        }
    }

    private static Map<Contender, Run> round(int port, Workload workload, long events) throws Exception {
        Map<Contender, Run> runs = new EnumMap<>(Contender.class);
        for (Contender contender : Contender.values()) {
            if (contender.runs(workload)) {
                runs.put(contender, run(port, contender, workload, events));
            }
        }
        if (runs.values().stream().map(Run::rows).distinct().count() > 1) {
            throw new IllegalStateException("the rows of " + workload + " differ: " + runs);
        }
        return runs;
    }

    private static Run run(int port, Contender contender, Workload workload, long events) throws Exception {
        Configuration settings = Configuration.fromMap(Map.of(
                "pipeline.object-reuse",
                "true",
                "state.backend.type",
                "hashmap",
                "parallelism.default",
                "2",
                "pekko.ask.timeout",
                "60s"));
        var flink = StreamExecutionEnvironment.createRemoteEnvironment("127.0.0.1", port, settings);
        contender
                .rows(flink, workload, events)
                .transform("digest", Types.VOID, new Digest())
                .sinkTo(new DiscardingSink<>());
        JobExecutionResult result = flink.execute(workload + " " + contender);
        long millis = result.<Long>getAccumulatorResult("ended") - result.<Long>getAccumulatorResult("began");
        String rows = String.format(
                Locale.ROOT,
                "%d rows, digest %016x",
                result.<Long>getAccumulatorResult("rows"),
                result.<Long>getAccumulatorResult("digest"));
        return new Run(events * 1e3 / Math.max(1, millis), rows);
    }

    private static void report(Workload workload, long events, Map<Contender, List<Run>> runs) {
        System.out.printf(
                Locale.ROOT,
                "%s: %,d events; all give %s%n",
                workload,
                events,
                runs.get(Contender.WEIR).get(0).rows);
        double weir = median(runs.get(Contender.WEIR));
        runs.forEach((contender, all) -> System.out.printf(
                Locale.ROOT,
                "  %-17s %7.2f million a second %s%s%n",
                contender.name().toLowerCase(Locale.ROOT),
                median(all) / 1e6,
                all.stream()
                        .map(run -> String.format(Locale.ROOT, "%.2f", run.eventsPerSecond / 1e6))
                        .toList(),
                contender == Contender.WEIR ? "" : String.format(Locale.ROOT, "; weir is %.2fx", weir / median(all))));
    }

    private static double median(List<Run> runs) {
        double[] rates =
                runs.stream().mapToDouble(Run::eventsPerSecond).sorted().toArray();
        return (rates[(rates.length - 1) / 2] + rates[rates.length / 2]) / 2;
    }
}
