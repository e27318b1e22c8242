package dev.weir.examples;

import static dev.weir.Aggregates.approxPercentile;
import static dev.weir.Aggregates.count;
import static dev.weir.Expressions.windowEnd;
import static dev.weir.Expressions.windowStart;
import static java.time.Duration.ofSeconds;

import dev.weir.Expr;
import dev.weir.Query;
import dev.weir.ResultTable;
import dev.weir.Row;
import dev.weir.Schema;
import dev.weir.Sink;
import dev.weir.Source;
import dev.weir.Weir;
import dev.weir.panel.Panel;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Random;

/**
 * Takes reports of requests from devices that may send one twice. It keeps each service's p99 latency over the last
 * minute for other threads to read, announces each device's sessions, and serves the panel. The arguments are DIRECTORY
 * and PORT; it makes up reports until it is stopped.
 */
public final class TelemetryGateway implements AutoCloseable {
    private static final Schema.Builder REPORT = Schema.builder();
    private static final Expr.OfInteger REQUEST = REPORT.integer("request");
    private static final Expr.OfText DEVICE = REPORT.text("device");
    private static final Expr.OfText SERVICE = REPORT.text("service");
    private static final Expr.OfDouble LATENCY_MS = REPORT.real("latency_ms");

    static final Expr.OfDouble P99 = approxPercentile(LATENCY_MS, 0.99).as("p99_ms");
    static final Expr.OfInteger REQUESTS = count().as("requests");

    private static final Query LATENCIES = Query.groupBy(SERVICE)
            .dedupWithinWatermark(DEVICE, REQUEST)
            .sliding(Duration.ofMinutes(1), ofSeconds(5))
            .select(windowEnd(), SERVICE, P99, REQUESTS);
    private static final Query SESSIONS = Query.groupBy(DEVICE)
            .dedupWithinWatermark(DEVICE, REQUEST)
            .sessions(ofSeconds(30))
            .select(DEVICE, windowStart(), windowEnd(), REQUESTS);

    private final ResultTable latencies = new ResultTable(LATENCIES, 1_000);
    private final Weir weir;
    private final Source devices;
    private final Panel panel;

    TelemetryGateway(Path directory, int port, Sink<Row> sessions) {
        weir = Weir.builder(REPORT.build())
                .journal(directory)
                .retain(Duration.ofHours(1))
                .delay(ofSeconds(2))
                // So that the last windows close when the devices fall silent.
                .idle(ofSeconds(10))
                .source("devices")
                .query("latencies", LATENCIES, latencies)
                .query("sessions", SESSIONS, sessions)
                .start();
        devices = weir.source("devices");
        panel = Panel.serve(weir, port);
    }

    void onReport(long epochMillis, String device, long request, String service, double latencyMillis) {
        devices.event(epochMillis * 1_000_000)
                .set(DEVICE, device)
                .set(REQUEST, request)
                .set(SERVICE, service)
                .set(LATENCY_MS, latencyMillis)
                .add();
        devices.commit();
    }

    /** The latest windows of each service. From any thread. */
    List<Row> latencies() {
        return latencies.rows();
    }

    URI panel() {
        return panel.uri();
    }

    @Override
    public void close() {
        panel.close();
        weir.close();
    }

    public static void main(String[] args) throws InterruptedException {
        List<String> services = List.of("login", "search", "checkout");
        Random random = new Random();
        Sink<Row> print = System.out::println;
        try (TelemetryGateway gateway = new TelemetryGateway(Path.of(args[0]), Integer.parseInt(args[1]), print)) {
            System.out.println("The panel is at " + gateway.panel());
            while (!Thread.interrupted()) {
                long sentAt = System.currentTimeMillis() - random.nextInt(1_500);
                String service = services.get(random.nextInt(services.size()));
                gateway.onReport(
                        sentAt,
                        "device-" + random.nextInt(5_000),
                        random.nextLong(),
                        service,
                        20 * Math.exp(random.nextGaussian()));
                Thread.sleep(5);
            }
        }
    }
}
