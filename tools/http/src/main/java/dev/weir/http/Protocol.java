package dev.weir.http;

import dev.weir.formats.read.Message;
import dev.weir.formats.read.MessageParser;

/** One way of sending records, with the answers that its specification asks for. */
interface Protocol {
    /**
     * The records of a body.
     *
     * @param invalid how many the protocol's own rules refuse. They are journaled without a time, and so become rejects
     */
    record Decoded(Message message, int invalid, String firstFlaw) {
        Decoded(Message message) {
            this(message, 0, "");
        }

        int rejected() {
            return invalid + message.malformed();
        }

        String why() {
            return invalid > 0 ? firstFlaw : message.firstFault();
        }
    }

    /** Throws a {@link Refusal} if the headers show already that the body cannot be read. */
    default void check(Request request) {}

    /** How a body is packed if its request does not say. */
    default String usualEncoding() {
        return "identity";
    }

    /** Throws a {@link Refusal} if the body as a whole cannot be read. */
    Decoded decode(Request request, byte[] body, MessageParser parser);

    /** The answer once the records are in the journal. */
    Answer accepted(Request request, int rejected, String why);

    default Answer refused(Request request, Refusal refusal) {
        return Answer.text(refusal.status, refusal.reason());
    }
}
