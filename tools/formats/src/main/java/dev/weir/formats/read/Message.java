package dev.weir.formats.read;

import dev.weir.EventBatch;

/**
 * What a {@link MessageParser} made of one request or message. It is valid until that parser's next call.
 *
 * @param context the {@linkplain dev.weir.Source#context(String) context} under which its records can be read again
 * @param malformed how many of the events are records that could not be read at all
 * @param firstFault the line and the fault of the first of those, or else empty
 */
public record Message(String context, EventBatch events, int malformed, String firstFault) {}
