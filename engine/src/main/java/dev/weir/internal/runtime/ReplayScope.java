package dev.weir.internal.runtime;

import dev.weir.internal.value.Times;

/**
 * Which rows a replay gives, and how it reads.
 *
 * @param version that of the catalog whose queries are played as they ran, or {@link #NO_VERSION}
 * @param from the rows' times lie after this one, and up to {@code to}
 * @param reparses whether every event is read again from its raw text
 * @param endsInput whether the input ends where the journal does
 */
public record ReplayScope(int version, long from, long to, boolean reparses, boolean endsInput) {
    public static final int NO_VERSION = -1;

    boolean isRanged() {
        return from != Times.MINUS_INFINITY || to != Times.PLUS_INFINITY;
    }
}
