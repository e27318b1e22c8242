package dev.weir.formats.read;

import dev.weir.EventBatch;

/** What a {@link MessageParser} made of one request or message. It is valid until that parser's next call. */
public final class Message {
    private final String context;
    private final EventBatch events;
    private final int malformed;
    private final String firstFault;

    Message(String context, EventBatch events, int malformed, String firstFault) {
        this.context = context;
        this.events = events;
        this.malformed = malformed;
        this.firstFault = firstFault;
    }

    /** The {@linkplain dev.weir.Source#context(String) context} under which its records can be read again. */
    public String context() {
        return context;
    }

    public EventBatch events() {
        return events;
    }

    /** How many of the events are records that could not be read at all. */
    public int malformed() {
        return malformed;
    }

    /** The line and the fault of the first malformed record, or else empty. */
    public String firstFault() {
        return firstFault;
    }
}
