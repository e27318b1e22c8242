package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.Test;

class ListenTest extends CommandTest {
    private static final String LISTENING = "Listening at";

    @Test
    void afterKillsEachRequestCountsWholeOrNotAtAllAndOnceIfItWasAnswered() throws Exception {
        int lines = 6000;
        long seed = Long.getLong("weir.seed", 1);
        var random = new Random(seed);
        var next = new AtomicInteger();
        Set<Integer> answered = ConcurrentHashMap.newKeySet();
        var unanswered = new ConcurrentLinkedQueue<Integer>();
        for (int kill = 0; kill < Integer.getInteger("weir.kills", 4); kill++) {
            CompletableFuture<?>[] senders;
            try (Child weir = Child.start(
                    dir,
                    "run",
                    "--state",
                    "state",
                    "-o",
                    "rows.csv",
                    "SELECT request, count(*) GROUP BY request, tumble(time, '1h')",
                    "listen:0")) {
                String url = Service.addressAfter(LISTENING, weir) + "/write";
                Runnable sender = () -> {
                    while (true) {
                        int request = Objects.requireNonNullElseGet(unanswered.poll(), next::incrementAndGet);
                        try {
                            var post = Service.post(
                                    url,
                                    ("m,request=" + request + " v=1,padding=\"" + "x".repeat(60) + "\" 1\n")
                                            .repeat(lines));
                            assertThat(Service.send(post.header("Idempotency-Key", "key " + request))
                                            .statusCode())
                                    .isEqualTo(204);
                            answered.add(request);
                        } catch (IOException | InterruptedException killed) {
                            unanswered.add(request);
                            return;
                        }
                    }
                };
                int before = answered.size();
                senders = Stream.generate(() -> CompletableFuture.runAsync(sender, work -> new Thread(work).start()))
                        .limit(3)
                        .toArray(CompletableFuture<?>[]::new);
                Child.await(() -> answered.size() > before + 3);
                Thread.sleep(random.nextInt(100));
            }
            CompletableFuture.allOf(senders).join();

            List<String> rows = weir("replay", "--state", dir.resolve("state"), "--batch")
                    .succeeds()
                    .rows();

            assertThat(rows)
                    .as("seed %d", seed)
                    .allMatch(row -> row.endsWith("," + lines))
                    .containsAll(answered.stream()
                            .map(request -> request + "," + lines)
                            .toList());
        }
    }

    @Test
    void streamsShareAPortBehindTlsAndAToken() throws Exception {
        var keytool = new ProcessBuilder(words(
                Path.of(System.getProperty("java.home"), "bin", "keytool"),
                "-genkeypair -keyalg EC -dname CN=localhost -ext san=ip:127.0.0.1 -keystore keys.p12 -storepass password"
                        .split(" ")));
        assertThat(keytool.directory(dir.toFile()).start().waitFor()).isZero();
        var trust = TrustManagerFactory.getInstance("PKIX");
        trust.init(KeyStore.getInstance(dir.resolve("keys.p12").toFile(), "password".toCharArray()));
        var tls = SSLContext.getInstance("TLS");
        tls.init(null, trust.getTrustManagers(), null);
        var client = HttpClient.newBuilder().sslContext(tls).build();
        String script = "COPY (SELECT v + 0 AS v FROM a) TO 'a.csv'; COPY (SELECT v FROM b) TO 'b.jsonl'";
        try (Child weir = Child.inShell(
                dir,
                "WEIR_KEY_STORE_PASSWORD=password exec \"$@\"",
                "run",
                script,
                "--stream",
                "a=listen:0",
                "--stream",
                "b=listen:0",
                "--key-store",
                "keys.p12",
                "--token-file",
                file("token", "s3cret"))) {
            String url = Service.addressAfter(LISTENING, weir);
            var statuses = new ArrayList<Integer>();
            for (String pathAndToken :
                    List.of("/a/events s3cret", "/b/events s3cret", "/events s3cret", "/a/events other")) {
                String[] parts = pathAndToken.split(" ", -1);
                var post = Service.post(url + parts[0], "{\"v\":\"x\"}\n{\"v\":1}")
                        .header("Authorization", "Bearer " + parts[1]);
                statuses.add(client.send(post.build(), HttpResponse.BodyHandlers.discarding())
                        .statusCode());
            }
            weir.terminate();

            assertThat(statuses).containsExactly(204, 204, 404, 401);
            assertThat(weir.status()).as(weir.err()).isZero();
            assertThat(weir.err())
                    .contains("without --state", "'x' is not a number", "--rejects FILE keeps them")
                    .doesNotContain("s3cret");
            assertThat(dir.resolve("a.csv")).hasContent("v\n1");
            assertThat(dir.resolve("b.jsonl")).hasContent("{\"v\":\"x\"}\n{\"v\":1}");
        }
    }

    @Test
    void aMillionSeriesOverAThousandConnectionsFitASmallHeap() throws Exception {
        var sockets = new ArrayList<Socket>();
        String sql =
                "SELECT window_start, count(*) FROM metrics GROUP BY series, tumble(time, '1s') HAVING count(*) > 1";
        try (Child weir = new Child(dir, "128m", "run", "--state", "state", sql, "listen:0")) {
            URI uri = URI.create(Service.addressAfter(LISTENING, weir));
            for (int i = 0; i < 1000; i++) {
                sockets.add(new Socket(uri.getHost(), uri.getPort()));
            }
            for (int second = 0; second < 10; second++) {
                for (int i = 0; i < sockets.size(); i++) {
                    String prefix = "cpu,pod=pod-" + second + "-" + i + ",core=";
                    String suffix = " v=1 " + second + "\n";
                    String body = IntStream.range(0, 100)
                            .mapToObj(core -> prefix + core + suffix)
                            .collect(Collectors.joining());
                    sockets.get(i)
                            .getOutputStream()
                            .write(("POST /metrics/write?precision=s HTTP/1.1\r\nContent-Length: " + body.length()
                                            + "\r\n\r\n" + body)
                                    .getBytes(StandardCharsets.UTF_8));
                }
                for (Socket socket : sockets) {
                    var answer =
                            new BufferedReader(new InputStreamReader(socket.getInputStream(), StandardCharsets.UTF_8));
                    assertThat(answer.lines().takeWhile(line -> !line.isEmpty()).toList())
                            .contains("HTTP/1.1 204 No Content");
                }
            }
            weir.terminate();

            assertThat(weir.status()).as(weir.err()).isZero();
            assertThat(weir.err()).contains("1,000,000 events", "0 late");
        } finally {
            for (Socket socket : sockets) {
                socket.close();
            }
        }
    }

    @Test
    void aClockThatIsAheadMakesNoOtherLate() throws Exception {
        long now = Instant.now().getEpochSecond();
        try (Child weir = Child.start(
                dir, "run", "--rejects", "rejects", "SELECT count(*) GROUP BY tumble(time, '1s')", "listen:0")) {
            Service.send(Service.post(
                    Service.addressAfter(LISTENING, weir) + "/write?precision=s", "m v=1 " + (now + 1800) + "\nm v=1"));
            weir.terminate();

            assertThat(weir.status()).isZero();
            assertThat(Files.readAllLines(dir.resolve("rejects")))
                    .singleElement()
                    .asString()
                    .contains("future");
        }
    }

    @Test
    void wrongUsesAreRefused() {
        String sql = "SELECT v";
        weir("run", sql, "listen:0.0.0.0:0").fails(2, "--token-file", "--insecure");
        weir("run", sql, "listen:http").fails(2, "takes a port");
        weir("run", sql, "listen:0", "--batch").fails(2, "no end");
        weir("run", sql, "listen:0", "listen:1").fails(2, "only one listen:");
        weir("run", "SELECT *", "listen:0").fails(2, "List them");
        weir("run", sql, "--insecure").fails(2, "need an input listen:");
        weir("run", sql, "listen:0", "--key-store", dir.resolve("none")).fails(1, "WEIR_KEY_STORE_PASSWORD");
        weir("run", sql, "mqtt://user:password@localhost/a").fails(2, "no user or password");
        weir("run", sql, "-o", "prometheus:").fails(2, "--ui");
        weir("lateness", "--time", "t", "listen:0").fails(2, "weir run --state");
    }
}
