package dev.weir.http;

import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.QueryStringDecoder;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Finds the protocol and the source that a path names. */
final class Router {
    private static final Map<String, Protocol> PROTOCOLS = Map.of(
            "/write",
            new InfluxWrite(),
            "/api/v2/write",
            new InfluxWrite(),
            "/api/v1/write",
            new RemoteWrite(),
            "/v1/metrics",
            Otlp.METRICS,
            "/v1/logs",
            Otlp.LOGS,
            "/v1/traces",
            Otlp.TRACES,
            "/events",
            new JsonEvents());

    private final Map<String, Feed> feeds;
    private final Gate gate;
    private final @Nullable Feed unnamed;

    Router(Map<String, Feed> feeds, Gate gate) {
        this.feeds = feeds;
        this.gate = gate;
        unnamed = Set.copyOf(feeds.values()).size() == 1
                ? feeds.values().iterator().next()
                : feeds.get("");
    }

    Exchange route(HttpRequest head) {
        String path;
        Request request;
        try {
            QueryStringDecoder target = new QueryStringDecoder(head.uri());
            path = target.path();
            request = new Request(head, target.parameters());
        } catch (IllegalArgumentException e) {
            throw Refusal.badRequest("the address has a malformed escape");
        }
        int slash = PROTOCOLS.containsKey(path) ? 0 : Math.max(0, path.indexOf('/', 1));
        String rest = path.substring(slash);
        // InfluxDB's clients ask this before they write.
        if (rest.equals("/ping")) {
            return new Exchange(request, new InfluxWrite(), null, () -> {});
        }
        Protocol protocol = PROTOCOLS.get(rest);
        if (protocol == null) {
            throw new Refusal(
                    HttpResponseStatus.NOT_FOUND,
                    "the paths are " + String.join(", ", new TreeSet<>(PROTOCOLS.keySet()))
                            + ", each also after /STREAM");
        }
        Feed feed = slash == 0 ? unnamed : feeds.get(path.substring(1, slash));
        return new Exchange(request, protocol, feed, () -> {
            gate.check(request);
            if (feed == null) {
                throw new Refusal(
                        HttpResponseStatus.NOT_FOUND,
                        "begin the path with a stream: "
                                + feeds.keySet().stream()
                                        .map(name -> (name.isEmpty() ? "" : "/" + name) + rest)
                                        .collect(Collectors.joining(" or ")));
            }
            if (!head.method().equals(HttpMethod.POST)) {
                throw new Refusal(HttpResponseStatus.METHOD_NOT_ALLOWED, "records are sent with POST");
            }
            protocol.check(request);
        });
    }
}
