package dev.weir.internal.operator;

import dev.weir.internal.value.Times;

/**
 * What a step holds and has refused, read by any thread and perhaps a little old.
 *
 * @param openWindows for windows that keep no list of their keys: one for each key and window
 * @param late since this copy of the state was made
 * @param watermark how far its input has come
 */
public record Load(long keys, long openWindows, long rows, long late, long watermark) {
    public static final Load NONE = new Load(0, 0, 0, 0, Times.MINUS_INFINITY);
}
