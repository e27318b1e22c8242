package dev.weir.internal.aggregate;

import dev.weir.internal.state.LongPool;
import dev.weir.internal.state.StateReader;
import dev.weir.internal.state.StateWriter;
import dev.weir.internal.value.ByteArrays;
import dev.weir.internal.value.Type;
import dev.weir.internal.value.Vector;

/**
 * Texts in a pool, each known by a handle that holds its length; the handle 0 is no text. The bytes are packed with the
 * first one highest and padded with zeros, so that texts sort by code point as their words do.
 */
final class TextPool {
    private final LongPool pool;
    private final Vector scratch = new Vector(Type.TEXT, 1);

    TextPool(LongPool pool) {
        this.pool = pool;
    }

    long store(Vector texts, int lane) {
        return store(texts.bytes, texts.textOffset(lane), texts.textLength(lane));
    }

    long duplicate(long text) {
        int length = LongPool.size(text);
        return LongPool.handle(pool.duplicate(LongPool.address(text), wordsFor(length)), length);
    }

    void free(long text) {
        if (text != 0) {
            pool.free(LongPool.address(text), wordsFor(LongPool.size(text)));
        }
    }

    /** Sets a lane to the text, or to null. */
    void load(long text, Vector result, int lane) {
        if (text == 0) {
            result.setNull(lane);
            return;
        }
        int length = LongPool.size(text);
        result.reserve(length + Long.BYTES);
        for (int word = 0; word < wordsFor(length); word++) {
            long packed = pool.words()[LongPool.address(text) + word];
            ByteArrays.putLong(result.bytes, result.used + word * Long.BYTES, Long.reverseBytes(packed));
        }
        result.takeText(lane, length);
    }

    int compare(long text, long other) {
        long[] words = pool.words();
        int shared = wordsFor(Math.min(LongPool.size(text), LongPool.size(other)));
        for (int word = 0; word < shared; word++) {
            long ours = words[LongPool.address(text) + word];
            long theirs = words[LongPool.address(other) + word];
            if (ours != theirs) {
                return Long.compareUnsigned(ours, theirs);
            }
        }
        return Integer.compare(LongPool.size(text), LongPool.size(other));
    }

    void write(long text, StateWriter out) {
        out.writeBoolean(text != 0);
        if (text != 0) {
            scratch.reset();
            load(text, scratch, 0);
            out.writeBytes(scratch.bytes, 0, scratch.used);
        }
    }

    long read(StateReader in) {
        if (!in.readBoolean()) {
            return 0;
        }
        byte[] utf8 = in.readBytes();
        return store(utf8, 0, utf8.length);
    }

    private long store(byte[] utf8, int offset, int length) {
        int address = pool.allocate(wordsFor(length));
        long[] words = pool.words();
        int whole = length / Long.BYTES;
        for (int word = 0; word < whole; word++) {
            words[address + word] = Long.reverseBytes(ByteArrays.getLong(utf8, offset + word * Long.BYTES));
        }
        for (int i = whole * Long.BYTES; i < length; i++) {
            words[address + whole] |= (utf8[offset + i] & 0xFFL) << (56 - 8 * (i & 7));
        }
        return LongPool.handle(address, length);
    }

    private static int wordsFor(int length) {
        return Math.max(1, (length + 7) >>> 3);
    }
}
