package dev.weir.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import dev.weir.Expr;
import dev.weir.Query;
import dev.weir.Schema;
import dev.weir.Weir;
import dev.weir.formats.write.Format;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HttpOutputTest {
    private static final Schema.Builder FIELDS = Schema.builder();
    private static final Expr.OfText TEXT = FIELDS.text("text");
    private static final Schema SCHEMA = FIELDS.build();
    private static final Query ALL = Query.builder().select(TEXT);

    private record Post(String key, String body) {}

    private final List<Post> posts = new CopyOnWriteArrayList<>();
    private final Queue<Integer> statuses = new ConcurrentLinkedQueue<>();
    private final List<String> warnings = new CopyOnWriteArrayList<>();
    private HttpServer server;

    @TempDir
    Path dir;

    @BeforeEach
    void serve() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            posts.add(new Post(
                    exchange.getRequestHeaders().getFirst("Idempotency-Key"),
                    new String(exchange.getRequestBody().readAllBytes(), StandardCharsets.UTF_8)));
            exchange.sendResponseHeaders(Objects.requireNonNullElse(statuses.poll(), 204), -1);
            exchange.close();
        });
        server.start();
    }

    @AfterEach
    void stop() {
        server.stop(0);
    }

    @Test
    void aBatchIsRepeatedAsItWasUntilItIsTaken() {
        statuses.addAll(List.of(503, 429, 404));
        assertThatThrownBy(() -> run("a", "one", "two"))
                .hasMessageContaining("it answered 404")
                .hasMessageNotContaining("secret");
        run("a");
        run("a", "three");

        assertThat(posts).hasSize(5);
        assertThat(posts.subList(0, 4)).containsOnly(new Post(posts.get(0).key, "text\none\ntwo\n"));
        assertThat(posts.get(0).key).endsWith(":alerts:1-2");
        assertThat(posts.get(4)).isEqualTo(new Post(posts.get(0).key.replace(":1-2", ":3-3"), "text\nthree\n"));
        assertThat(warnings).singleElement().asString().contains("503").doesNotContain("secret");

        run("b", "one", "two");
        assertThat(posts.get(5).key).endsWith(":alerts:1-2").isNotEqualTo(posts.get(0).key);
    }

    @Test
    void manyRowsAreCutIntoBatches() {
        String[] texts =
                IntStream.range(0, 30_000).mapToObj(i -> i + "x".repeat(100)).toArray(String[]::new);
        run("a", texts);

        assertThat(posts)
                .hasSizeGreaterThan(2)
                .allMatch(post -> post.body.startsWith("text\n") && post.body.length() < 1_200_000);
        assertThat(posts.stream().flatMap(post -> post.body.lines().skip(1)).toList())
                .isEqualTo(List.of(texts));
        assertThat(posts.stream().map(Post::key)).doesNotHaveDuplicates();
    }

    private void run(String state, String... texts) {
        var output = HttpOutput.to(
                        URI.create("http://127.0.0.1:" + server.getAddress().getPort() + "/secret"))
                .format(Format.CSV)
                .onWarning(warnings::add)
                .keepIn(dir.resolve(state).resolve("posts"), Weir.Durability.POWER);
        try (var weir = Weir.builder(SCHEMA)
                .journal(dir.resolve(state))
                .source("s")
                .query("alerts", ALL, output.sink("alerts", ALL))
                .onFailure(thrownByClose -> {})
                .start()) {
            for (String text : texts) {
                weir.source("s").event(0).set(TEXT, text).add();
            }
            weir.source("s").commit();
        }
    }
}
