package dev.weir.internal.api;

import dev.weir.Weir;
import dev.weir.internal.replication.Channel;
import dev.weir.internal.replication.LinkEnvironment;
import dev.weir.internal.runtime.ReplicationSettings;
import dev.weir.internal.runtime.Settings;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The builder's options for replication to a standby. */
final class StandbyOptions {
    @Nullable
    Channel channel;

    @Nullable
    LinkEnvironment simulated;

    long timeoutNanos = Settings.NEVER;
    long retainBytes = 4L << 30;

    @Nullable
    ReplicationSettings replication(Weir.Durability durability, boolean hasJournal) {
        boolean commitsWait = durability == Weir.Durability.REPLICATED;
        if (timeoutNanos != Settings.NEVER && !commitsWait) {
            throw new IllegalArgumentException(
                    "a replica timeout is for replicated durability, under which commits wait");
        }
        if (channel == null && commitsWait) {
            throw new IllegalArgumentException("replicated durability needs a standby (replicate, --replicate)");
        }
        if (channel != null && !hasJournal) {
            throw new IllegalArgumentException("a standby needs a journal to copy; give a state directory");
        }
        return channel == null
                ? null
                : new ReplicationSettings(
                        channel,
                        Objects.requireNonNullElseGet(simulated, LinkEnvironment::real),
                        commitsWait,
                        timeoutNanos,
                        retainBytes);
    }
}
