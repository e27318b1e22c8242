package dev.weir.internal.runtime;

import dev.weir.internal.replication.Channel;
import dev.weir.internal.replication.LinkEnvironment;

/**
 * How a primary treats its standby.
 *
 * @param commitsWait whether a record counts only once the standby has it
 * @param timeoutNanos how long commits wait for a standby that makes no progress, or {@link Settings#NEVER}
 * @param retainBytes the size of the journal up to which retention waits for the standby
 */
public record ReplicationSettings(
        Channel channel, LinkEnvironment environment, boolean commitsWait, long timeoutNanos, long retainBytes) {}
