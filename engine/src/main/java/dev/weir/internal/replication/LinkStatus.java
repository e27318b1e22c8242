package dev.weir.internal.replication;

import org.jspecify.annotations.Nullable;

/**
 * How one side sees the link.
 *
 * @param position the last record that the standby is known to have
 * @param lag how many records the primary is known to have after that
 * @param trouble why the standby is not following, or null if it is
 */
public record LinkStatus(
        long term, long position, long lag, @Nullable String trouble, boolean commitsWait) {}
