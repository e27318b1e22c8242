package dev.weir.formats.read;

import dev.weir.formats.internal.bytes.ByteSource;
import java.util.Random;

/** Gives its bytes a few at a time, with a pause after each few, as a slow pipe does. */
final class Trickle implements ByteSource {
    private final byte[] data;
    private final Random random;
    private final int most;
    private int at;
    private boolean pause;

    Trickle(byte[] data, long seed, int most) {
        this.data = data;
        this.random = new Random(seed);
        this.most = most;
    }

    @Override
    public int read(byte[] into, int offset, int length) {
        pause = !pause;
        if (pause || at == data.length) {
            return pause ? 0 : END;
        }
        int count = Math.min(Math.min(length, data.length - at), 1 + random.nextInt(most));
        System.arraycopy(data, at, into, offset, count);
        at += count;
        return count;
    }

    @Override
    public boolean isPipe() {
        return true;
    }
}
