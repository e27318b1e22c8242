package dev.weir.internal.state;

import dev.weir.internal.value.ByteOutput;
import dev.weir.internal.value.Type;
import dev.weir.internal.value.Vector;

/** The key columns of a batch, as one number or one byte string for each event, with its code and hash. */
final class KeyColumns {
    /** Whether the key is a single long, which is its own code. */
    final boolean numeric;
    /** By lane: the numbers, or the byte strings. */
    final Vector encoded;

    // By place among the lanes that were hashed.
    final long[] codes;
    final int[] hashes;

    private final Vector[] columns;
    private final long[] wideHashes;
    private final boolean composite;
    private final Tuples tuples = new Tuples(true);

    KeyColumns(Vector[] columns, int capacity) {
        this.columns = columns;
        Type only = columns.length == 1 ? columns[0].type : null;
        numeric = only == Type.INTEGER || only == Type.TIMESTAMP;
        composite = !numeric && only != Type.TEXT;
        encoded = composite ? new Vector(Type.TEXT, capacity) : columns[0];
        codes = new long[capacity];
        hashes = new int[capacity];
        wideHashes = new long[numeric ? capacity : 0];
    }

    /** There is at least one lane. The salt is added to each hash. */
    void hash(int[] lanes, int count, int salt) {
        if (composite) {
            encodeTuples(lanes, count);
        }
        if (numeric) {
            hashNumbers(lanes, count, salt);
        } else {
            hashBytes(lanes, count, salt);
        }
    }

    private void encodeTuples(int[] lanes, int count) {
        encoded.reset();
        for (int i = 0; i < count; i++) {
            ByteOutput tuple = tuples.encode(columns, lanes[i]);
            encoded.setText(lanes[i], tuple.bytes, 0, tuple.length);
        }
    }

    private void hashNumbers(int[] lanes, int count, int salt) {
        long[] values = encoded.values;
        if (lanes[count - 1] - lanes[0] == count - 1) {
            System.arraycopy(values, lanes[0], codes, 0, count);
        } else {
            for (int i = 0; i < count; i++) {
                codes[i] = values[lanes[i]];
            }
        }
        hashCodes(codes, wideHashes, count);
        for (int i = 0; i < count; i++) {
            hashes[i] = (int) wideHashes[i] + salt;
        }
        for (int i = 0; i < count && !encoded.dense; i++) {
            if (!encoded.isPresent(lanes[i])) {
                setNull(i, salt);
            }
        }
    }

    /** The JIT vectorises this loop, since it has only longs, all at one index. */
    private static void hashCodes(long[] codes, long[] into, int count) {
        for (int i = 0; i < count; i++) {
            into[i] = KeyCodes.wideHash(codes[i]);
        }
    }

    private void hashBytes(int[] lanes, int count, int salt) {
        for (int i = 0; i < count; i++) {
            int lane = lanes[i];
            if (encoded.isPresent(lane)) {
                codes[i] = KeyCodes.code(encoded.bytes, encoded.textOffset(lane), encoded.textLength(lane));
                hashes[i] = salt
                        + KeyCodes.hash(codes[i], encoded.bytes, encoded.textOffset(lane), encoded.textLength(lane));
            } else {
                setNull(i, salt);
            }
        }
    }

    private void setNull(int place, int salt) {
        codes[place] = 0;
        hashes[place] = salt + KeyCodes.NULL_HASH;
    }

    /** Turns a key's byte string back into a lane of vectors like the columns. */
    void decode(byte[] bytes, int offset, int length, Vector[] into, int lane) {
        if (composite) {
            tuples.decode(bytes, offset, into, lane);
        } else {
            into[0].setText(lane, bytes, offset, length);
        }
    }
}
