package dev.weir.http;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.github.luben.zstd.Zstd;
import dev.weir.Expressions;
import dev.weir.Query;
import dev.weir.Schema;
import dev.weir.Weir;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.xerial.snappy.Snappy;

class ListenerTest {
    private static final String LINE = "m v=1 1";
    private static final String WRITE = "POST /write HTTP/1.1\r\nHost: h\r\nContent-Length: 7\r\n\r\n" + LINE;

    @TempDir
    Path state;

    @Test
    void aTokenIsTakenInEachAgentsWay() throws Exception {
        String basic = Base64.getEncoder().encodeToString("any:s3cret".getBytes(StandardCharsets.UTF_8));
        try (var gateway = new Gateway(state, "v", listener -> listener.token("s3cret"))) {
            for (String right : List.of("Bearer s3cret", "Token s3cret", "Token any:s3cret", "Basic " + basic)) {
                assertThat(gateway.post("/write", LINE, "Authorization", right).statusCode())
                        .isEqualTo(204);
            }
            assertThat(gateway.post("/write?u=any&p=s3cret", LINE).statusCode()).isEqualTo(204);
            for (String wrong : List.of("Bearer s3cre", "Bearer s3crets", "Basic !", "Bearer", "s3cret")) {
                assertThat(gateway.post("/write", LINE, "Authorization", wrong).statusCode())
                        .isEqualTo(401);
            }
            assertThat(gateway.post("/nowhere/write", LINE).body())
                    .contains("token is missing")
                    .doesNotContain("agents");
            assertThat(gateway.rows()).hasSize(5);
        }
    }

    @Test
    void withoutATokenOnlyThisMachinesProgramsCanWrite() throws Exception {
        assertThatThrownBy(() -> Listener.on(new InetSocketAddress(0)).start())
                .hasMessageContaining("token() or insecure()");
        try (var gateway = new Gateway(state, "v")) {
            assertThat(gateway.post("/write", LINE, "Origin", "http://localhost:1")
                            .statusCode())
                    .isEqualTo(403);
            assertThatThrownBy(
                            () -> Listener.on(gateway.listener.uri().getPort()).start())
                    .hasMessageContaining("choose another address or port");
            assertThat(gateway.rows()).isEmpty();
        }
    }

    @Test
    void aBodyHasALimitAlsoOnceUnpacked() throws Exception {
        byte[] large = (LINE + "\n").repeat(10_000).getBytes(StandardCharsets.UTF_8);
        try (var gateway = new Gateway(state, "v", listener -> listener.maxBodyBytes(large.length - 1))) {
            assertThat(gateway.post("/write", large).statusCode()).isEqualTo(413);
            assertThat(gateway.post("/write", gzip(large), "Content-Encoding", "gzip")
                            .body())
                    .contains("also once unpacked");
            assertThat(gateway.post("/write", Zstd.compress(large), "Content-Encoding", "zstd")
                            .statusCode())
                    .isEqualTo(413);
            assertThat(gateway.post("/api/v1/write", Snappy.compress(large)).statusCode())
                    .isEqualTo(413);
            assertThat(gateway.post("/write", LINE, "Content-Encoding", "br").statusCode())
                    .isEqualTo(415);
            var chunked = HttpRequest.newBuilder(gateway.listener.uri().resolve("/write"))
                    .POST(HttpRequest.BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(large)));
            assertThat(Gateway.CLIENT
                            .send(chunked.build(), HttpResponse.BodyHandlers.discarding())
                            .statusCode())
                    .isEqualTo(413);
            assertThat(gateway.rows()).isEmpty();

            var fitting = chunked.expectContinue(true)
                    .POST(HttpRequest.BodyPublishers.ofByteArray(large, 0, large.length - 1));
            assertThat(Gateway.CLIENT
                            .send(fitting.build(), HttpResponse.BodyHandlers.discarding())
                            .statusCode())
                    .isEqualTo(204);
            assertThat(gateway.rows()).hasSize(10_000);
        }
    }

    @Test
    void aSlowClientIsToldSoAndNothingOfItCounts() throws Exception {
        try (var gateway = new Gateway(state, "v", listener -> listener.requestTimeout(ofMillis(200)));
                Socket inBody = gateway.connect();
                Socket inHead = gateway.connect()) {
            send(inBody, WRITE.substring(0, WRITE.length() - 2));
            send(inHead, "POST /wri");

            assertThat(answers(inBody)).startsWith("HTTP/1.1 408").contains("too slowly");
            assertThat(answers(inHead)).startsWith("HTTP/1.1 408");
            assertThat(gateway.rows()).isEmpty();
        }
    }

    @Test
    void tooManyConnectionsAreToldToRetry() throws Exception {
        try (var gateway = new Gateway(state, "v", listener -> listener.maxConnections(1));
                Socket first = gateway.connect();
                Socket second = gateway.connect()) {
            assertThat(answers(second)).startsWith("HTTP/1.1 503").contains("retry-after: 1", "too many connections");

            send(first, WRITE + WRITE.replace("v=1", "v=?") + WRITE.replace("Host: h", "Connection: close"));

            assertThat(answers(first)).matches("(?s)HTTP/1.1 204.*HTTP/1.1 400.*HTTP/1.1 204.*");
            assertThat(gateway.rows()).hasSize(2);
        }
    }

    @Test
    void bodiesThatWaitHaveABudget() throws Exception {
        int bytes = 8 << 20;
        var stalled = new ArrayList<Socket>();
        try (var gateway = new Gateway(state, "v", listener -> listener.requestTimeout(ofMinutes(5)))) {
            while (stalled.stream().noneMatch(ListenerTest::hasAnswer)) {
                assertThat(stalled).hasSizeLessThan(100);
                stalled.add(gateway.connect());
                send(
                        stalled.get(stalled.size() - 1),
                        "POST /write HTTP/1.1\r\nContent-Length: " + (bytes + 1) + "\r\n\r\n" + " ".repeat(bytes));
            }
            assertThat(answers(stalled.stream()
                            .filter(ListenerTest::hasAnswer)
                            .findFirst()
                            .orElseThrow()))
                    .startsWith("HTTP/1.1 503")
                    .contains("too many requests");
            for (Socket socket : stalled) {
                socket.close();
            }
            while (gateway.post("/write", " ".repeat(bytes) + "\n" + LINE).statusCode() == 503) {
                Thread.sleep(10);
            }
            assertThat(gateway.rows()).hasSize(1);
        }
    }

    @Test
    void aRepeatedKeyIsNotCountedAgainEvenAfterARestart() throws Exception {
        try (var gateway = new Gateway(state, "v")) {
            for (String key : List.of("a", "b", "a")) {
                assertThat(gateway.post("/write", "m v=\"" + key + "\" 1", "Idempotency-Key", key)
                                .statusCode())
                        .isEqualTo(204);
            }
            gateway.post("/events", "{\"time\":1,\"v\":\"c\"}", "Idempotency-Key", "c");
            assertThat(gateway.rows()).containsExactly("a", "b", "c");
        }
        // This is what a crash leaves between the journal and the file.
        try (var files = Files.newDirectoryStream(state, "*.keys");
                var file = new RandomAccessFile(files.iterator().next().toFile(), "rw")) {
            file.setLength(file.length() - 5);
        }
        try (var gateway = new Gateway(state, "v")) {
            for (String key : List.of("a", "c", "d", "b")) {
                gateway.post("/write", "m v=\"" + key + "\" 1", "Idempotency-Key", key);
            }
            assertThat(gateway.reparsed()).containsExactly("a", "b", "c", "d");
        }
    }

    @Test
    void aKeyIsForgottenAfterTenMinutes() {
        var clock = new AtomicLong();
        try (var weir = Weir.builder(Schema.builder().build())
                .source("s")
                .query("q", Query.builder().select(Expressions.eventTime()), row -> {})
                .start()) {
            var keys = RecentKeys.of(weir.source("s"), state, false, clock::get);
            keys.settle();
            keys.add(keys.markOf("a"));
            for (long millis : new long[] {RecentKeys.KEEP_MILLIS, RecentKeys.KEEP_MILLIS + 1}) {
                clock.set(millis);
                keys.settle();
                assertThat(keys.has(keys.markOf("a"))).isEqualTo(millis == RecentKeys.KEEP_MILLIS);
            }
        }
    }

    static byte[] gzip(byte[] plain) throws IOException {
        var packed = new ByteArrayOutputStream();
        try (var out = new GZIPOutputStream(packed)) {
            out.write(plain);
        }
        return packed.toByteArray();
    }

    private static void send(Socket socket, String text) throws IOException {
        socket.getOutputStream().write(text.getBytes(StandardCharsets.UTF_8));
    }

    private static boolean hasAnswer(Socket socket) {
        try {
            return socket.getInputStream().available() > 0;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** All until the listener hangs up. */
    private static String answers(Socket socket) throws IOException {
        return new String(socket.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    }
}
