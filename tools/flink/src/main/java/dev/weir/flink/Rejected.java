package dev.weir.flink;

import dev.weir.Reject;

/**
 * An event that did not count. It is a copy of a {@link Reject} that can be kept, and sent through Flink.
 *
 * @param detail what was wrong, in words
 * @param raw the text given to {@link dev.weir.Event#raw}, or else the event's values in words
 * @param line the line given with that text, or 0
 */
public record Rejected(Reject.Reason reason, String detail, String raw, long line) {}
