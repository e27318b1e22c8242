package dev.weir.panel;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.ExactlyOnceSink;
import dev.weir.Expressions;
import dev.weir.Query;
import dev.weir.Row;
import dev.weir.Schema;
import dev.weir.Weir;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ServerTest {
    private static final InetSocketAddress ANY_PORT = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);

    private final Trades trades = new Trades();
    private final Panel panel = Panel.serve(trades.weir, ANY_PORT, "Gateway.example");

    @AfterEach
    void stop() {
        panel.close();
        trades.close();
    }

    private static Socket connect(Panel to) throws IOException {
        return new Socket(to.uri().getHost(), to.uri().getPort());
    }

    /** By hand, since HTTP clients will not send a Host of the caller's choosing. */
    private static String ask(Panel to, String line, String headers) throws IOException {
        try (Socket socket = connect(to)) {
            String request = line + " HTTP/1.1\r\nConnection: close\r\n" + headers + "\r\n\r\n";
            socket.getOutputStream().write(request.getBytes(UTF_8));
            return new String(socket.getInputStream().readAllBytes(), UTF_8);
        }
    }

    private String get(String path) throws IOException {
        return ask(panel, "GET " + path, "Host: localhost");
    }

    @Test
    void metricsAreInPrometheusFormat() throws IOException {
        assertThat(get("/metrics")).doesNotContain("weir_watermark_seconds{");
        trades.closeOneWindow();
        // The panel keeps a sample for a moment.
        String answer = get("/metrics");
        while (answer.contains("weir_latency_seconds_count{query=\"candles\"} 0")) {
            answer = get("/metrics");
        }

        assertThat(answer).contains("text/plain; version=0.0.4");
        assertThat(answer.substring(answer.indexOf("\r\n\r\n") + 4).lines())
                .allMatch(line -> line.matches("(# (HELP|TYPE) )?weir_.*"))
                .anyMatch(line -> line.startsWith("weir_latency_seconds{query=\"candles\",quantile=\"0.99\"} "))
                .contains(
                        "weir_up 1.0",
                        "weir_latency_seconds_count{query=\"candles\"} 5",
                        "# TYPE weir_events_total counter",
                        "weir_events_total{query=\"by \\\"size\\\"\"} 5.0",
                        "weir_late_events_total{query=\"candles\"} 1.0",
                        "weir_windows_closed_total{query=\"candles\"} 1.0",
                        "weir_watermark_seconds{query=\"candles\"} 113.0",
                        "weir_source_watermark_seconds{source=\"fast\"} 118.0");
    }

    @Test
    void healthFailsOnceTheEngineHasStopped() throws IOException {
        assertThat(get("/health")).startsWith("HTTP/1.1 200").endsWith("ok\n");
        trades.close();
        assertThat(get("/health")).startsWith("HTTP/1.1 503");
        assertThat(get("/metrics")).contains("weir_up 0.0");
        assertThat(get("/api/state")).contains("\"status\":\"stopped\"");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void healthFailsWhileASinkIsStuck(boolean inCommit) throws Exception {
        var clock = new AtomicLong();
        var entered = new CountDownLatch(1);
        var freed = new CountDownLatch(1);
        var sink = new ExactlyOnceSink<Row>() {
            @Override
            public void accept(Row row) throws InterruptedException {
                waitIf(!inCommit);
            }

            @Override
            public long committed() {
                return 0;
            }

            @Override
            public void commit(long number) {}

            @Override
            public boolean beginCommit(long number) {
                return true;
            }

            @Override
            public void finishCommit(long number) throws InterruptedException {
                waitIf(inCommit);
            }

            private void waitIf(boolean stuck) throws InterruptedException {
                if (stuck) {
                    entered.countDown();
                    freed.await();
                }
            }
        };
        Query times = Query.builder().select(Expressions.eventTime());
        try (Weir weir = Weir.builder(Schema.builder().build())
                        .clock(clock::get)
                        .source("s")
                        .query("q", times, sink)
                        .start();
                Panel watching = Panel.serve(weir, 0)) {
            try {
                weir.source("s").event(0).add();
                weir.source("s").commit();
                entered.await();
                assertThat(ask(watching, "GET /health", "Host: localhost")).startsWith("HTTP/1.1 200");
                clock.set(12_000_000_000L);
                assertThat(ask(watching, "GET /health", "Host: localhost"))
                        .startsWith("HTTP/1.1 503")
                        .contains("'q' has been stuck for 12 s");
                assertThat(ask(watching, "GET /metrics", "Host: localhost"))
                        .contains("weir_sink_stall_seconds{query=\"q\"} 12.0");
            } finally {
                freed.countDown();
            }
            weir.drain();
            assertThat(ask(watching, "GET /health", "Host: localhost")).startsWith("HTTP/1.1 200");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "localhost:9,, 200",
        "127.0.0.1,, 200",
        "[::1]:80,, 200",
        "gateway.EXAMPLE:80, http://gateway.example:80, 200",
        "other.example,, 403",
        "localhost.other.example,, 403",
        "127.0.0.1.other.example,, 403",
        "localhost:9, http://localhost:10, 403",
        "localhost, http://other.example, 403",
        "localhost, null, 403"
    })
    void checksHostAndOrigin(String host, String origin, int status) throws IOException {
        String headers = "Host: " + host + (origin == null ? "" : "\r\nOrigin: " + origin);
        assertThat(ask(panel, "GET /api/state", headers)).startsWith("HTTP/1.1 " + status);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "POST /api/demo?rate=5 | 405 | read-only",
                "GET /../Panel.class | 404 | no such page",
                "GET /missing.js | 404 | no such page",
                "GET /api/state?query=nope | 404 | there is no query",
                "GET /api/state?key=a&key=b | 400 | one value for each",
                "GET /api/state?query=by+%22size%22&key=many | 400 | cannot be a value of size",
                "GET /uplot.js | 200 | uPlot",
                "HEAD / | 200 | frame-ancestors"
            })
    void answersEachRequestPlainly(String line, int status, String words) throws IOException {
        assertThat(ask(panel, line, "Host: localhost"))
                .startsWith("HTTP/1.1 " + status)
                .contains(words);
    }

    @Test
    void theDemoRefusesValuesOutOfRangeAndOtherSites() throws IOException {
        try (Panel demo = Panel.demo(ANY_PORT)) {
            assertThat(ask(demo, "POST /api/demo?late=0&rate=1000001", "Host: localhost"))
                    .startsWith("HTTP/1.1 400")
                    .contains("rate is a whole number from 1 to 1000000");
            assertThat(ask(demo, "POST /api/demo?rate=7", "Host: localhost\r\nOrigin: http://other.example"))
                    .startsWith("HTTP/1.1 403");
            assertThat(ask(demo, "GET /api/state", "Host: localhost")).contains("\"rate\":50,", "\"late\":10}");
        }
    }

    @Test
    void stalledClientsHoldUpNeitherTheEngineNorOthers() throws IOException {
        List<Socket> stalled = new ArrayList<>();
        for (int i = 0; i < 8; i++) {
            stalled.add(connect(panel));
            stalled.get(i).getOutputStream().write("GET /api/state HTTP/1.1\r\nHo".getBytes(UTF_8));
        }
        trades.closeOneWindow();
        assertThat(get("/api/state")).contains("\"events\":5,");
        for (Socket socket : stalled) {
            socket.close();
        }
    }

    @Test
    void bindsToLoopbackAndSaysWhenThePortIsTaken() {
        try (Panel plain = Panel.serve(trades.weir, 0)) {
            int port = plain.uri().getPort();
            assertThat(plain.uri()).hasHost("127.0.0.1");
            assertThatThrownBy(() -> Panel.serve(trades.weir, port))
                    .isInstanceOf(UncheckedIOException.class)
                    .hasMessageContaining(port + " (Address already in use");
        }
    }
}
