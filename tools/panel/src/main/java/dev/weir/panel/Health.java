package dev.weir.panel;

import dev.weir.Metrics;
import dev.weir.Standby;
import dev.weir.Weir;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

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
        Metrics metrics = weir.metrics();
        Stream<String> waits = metrics.replication().filter(Metrics.OfReplication::commitsWait).stream()
                .map(link -> "commits are waiting for the standby");
        return answer(
                Stream.concat(metrics.queries().stream().flatMap(query -> trouble(query).stream()), waits)
                        .toList(),
                metrics.replication());
    }

    static Response answer(Standby standby) {
        Metrics.OfReplication link = standby.status();
        return standby.isRunning()
                ? answer(link.trouble().stream().map(reason -> "not following").toList(), Optional.of(link))
                : Response.text(UNAVAILABLE, "the standby has stopped");
    }

    /** A primary that has lost its standby and goes on is healthy, since a restart would only make things worse. */
    private static Response answer(List<String> troubles, Optional<Metrics.OfReplication> link) {
        Stream<String> lag = link.stream()
                .map(known -> "the standby lags by " + known.lag() + " records"
                        + known.trouble().map(reason -> ", and " + reason).orElse(""));
        return Response.text(
                troubles.isEmpty() ? Response.OK : UNAVAILABLE,
                Stream.concat(troubles.isEmpty() ? Stream.of("ok") : troubles.stream(), lag)
                        .collect(Collectors.joining("\n")));
    }

    static Optional<String> trouble(Metrics.OfQuery query) {
        if (query.sinkStall().compareTo(LONGEST_STALL) >= 0) {
            return Optional.of("a sink of query '" + query.name() + "' has been stuck for "
                    + query.sinkStall().toSeconds() + " s");
        }
        return query.failure().map(failure -> "query '" + query.name() + "' has detached: " + failure);
    }
}
