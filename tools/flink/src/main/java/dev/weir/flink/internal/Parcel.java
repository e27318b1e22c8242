package dev.weir.flink.internal;

import dev.weir.EventBatch;
import java.nio.ByteBuffer;

/**
 * Events as they travel between tasks, behind a label that can be read without them: a shard and one of
 * its stage's inputs, or one event's time.
 *
 * <pre>
 * | 0 | label: 8 | the bytes of {@link EventBatch#encode} |
 * </pre>
 *
 * An unaligned checkpoint stores parcels. What format 1 stored in their place never begins with 0.
 */
public final class Parcel {
    private static final byte MARK = 0;
    private static final int HEADER_BYTES = 1 + Long.BYTES;

    private Parcel() {}

    public static byte[] of(long label, EventBatch events) {
        ByteBuffer encoded = events.encode();
        return ByteBuffer.allocate(HEADER_BYTES + encoded.remaining())
                .put(MARK)
                .putLong(label)
                .put(encoded)
                .array();
    }

    /** Packs the events of one input for one shard. */
    static byte[] of(int input, int shard, EventBatch events) {
        return of((long) input << Integer.SIZE | shard, events);
    }

    /**
     * Packs a notice of the greatest time that a task has read from an input. The batch holds one event with that time.
     */
    static byte[] ofGreatestTime(int input, int shard, EventBatch time) {
        return of(~input, shard, time);
    }

    static int shard(byte[] parcel) {
        return (int) label(parcel);
    }

    static boolean isGreatestTime(byte[] parcel) {
        return label(parcel) < 0;
    }

    static int input(byte[] parcel) {
        int input = (int) (label(parcel) >> Integer.SIZE);
        return input < 0 ? ~input : input;
    }

    public static long label(byte[] parcel) {
        checkMark(parcel);
        return ByteBuffer.wrap(parcel).getLong(1);
    }

    /** Replaces the batch's events with the parcel's. */
    public static void open(byte[] parcel, EventBatch into) {
        checkMark(parcel);
        into.decode(parcel, HEADER_BYTES, parcel.length - HEADER_BYTES);
    }

    private static void checkMark(byte[] parcel) {
        if (parcel.length < HEADER_BYTES || parcel[0] != MARK) {
            throw new IllegalStateException("this unaligned checkpoint holds events in the form of an earlier Weir;"
                    + " restore it with that version, stop the job with a savepoint, and start this version from that");
        }
    }
}
