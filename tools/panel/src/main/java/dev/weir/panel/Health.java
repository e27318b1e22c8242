package dev.weir.panel;

import dev.weir.Metrics;
import dev.weir.Weir;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Decides what {@code /health} answers. */
final class Health {
    private static final int UNAVAILABLE = 503;

    /** Longer than a sound commit takes, and than a connector's pause between two tries. */
    private static final Duration LONGEST_STALL = Duration.ofSeconds(10);

    private Health() {}

    static Response answer(Weir weir) {
        if (!weir.isRunning()) {
            return Response.text(UNAVAILABLE, "the engine has stopped");
        }
        List<String> troubles = weir.metrics().queries().stream()
                .flatMap(query -> trouble(query).stream())
                .toList();
        return troubles.isEmpty()
                ? Response.text(Response.OK, "ok")
                : Response.text(UNAVAILABLE, String.join("\n", troubles));
    }

    static Optional<String> trouble(Metrics.OfQuery query) {
        if (query.sinkStall().compareTo(LONGEST_STALL) >= 0) {
            return Optional.of("a sink of query '" + query.name() + "' has been stuck for "
                    + query.sinkStall().toSeconds() + " s");
        }
        return query.failure().map(failure -> "query '" + query.name() + "' has detached: " + failure);
    }
}
