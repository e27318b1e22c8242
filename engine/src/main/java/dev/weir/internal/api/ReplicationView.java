package dev.weir.internal.api;

import dev.weir.Metrics;
import dev.weir.internal.replication.LinkStatus;
import java.util.Optional;

/** A copy of one side's figures of the link. */
record ReplicationView(long term, long position, long lag, Optional<String> trouble, boolean commitsWait)
        implements Metrics.OfReplication {
    static Metrics.OfReplication of(LinkStatus status) {
        return new ReplicationView(
                status.term(),
                status.position(),
                status.lag(),
                Optional.ofNullable(status.trouble()),
                status.commitsWait());
    }
}
