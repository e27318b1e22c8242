package dev.weir;

import dev.weir.internal.replication.Channel;

/**
 * One end of the transport between a primary and its {@link Standby}. The module {@code weir-standby} has one over Aeron. Weir calls it
 * from any of its threads, but from one at a time, and no call may wait. Messages should arrive in order; Weir mends a loss, a repeat or damage by starting
 * again from what the standby has.
 */
public interface Link extends AutoCloseable {
    /** The longest message. */
    int MAX_MESSAGE_BYTES = Channel.MAX_MESSAGE_BYTES;

    /** Returns false if there is no room, or nobody to send to. */
    boolean send(byte[] message, int length);

    /** Copies the next message to the start of an array of {@link #MAX_MESSAGE_BYTES}, and returns its length; 0 if there is none. */
    int receive(byte[] into);

    @Override
    void close();
}
