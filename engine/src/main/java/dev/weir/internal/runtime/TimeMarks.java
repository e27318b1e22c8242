package dev.weir.internal.runtime;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;

/** Some snapshots of the streams' time, oldest first, in one array that is used again. For one thread at a time. */
final class TimeMarks {
    static final int MOST = 128;
    private static final int MOST_BYTES = 1 << 20;

    private final long[] sequences = new long[MOST + 1];

    /** A mark's bytes end where the next one's begin. */
    private final int[] starts = new int[MOST + 2];

    private byte[] bytes = new byte[MOST * 256];
    private int count;

    /** What is written here is appended to the newest mark. */
    final OutputStream newest = new OutputStream() {
        @Override
        public void write(int one) {
            makeRoom(1);
            bytes[starts[count]++] = (byte) one;
        }

        @Override
        public void write(byte[] from, int offset, int length) {
            makeRoom(length);
            System.arraycopy(from, offset, bytes, starts[count], length);
            starts[count] += length;
        }
    };

    private void makeRoom(int more) {
        if (starts[count] + more > bytes.length) {
            bytes = Arrays.copyOf(bytes, 2 * (starts[count] + more));
        }
    }

    int count() {
        return count;
    }

    long sequence(int mark) {
        return sequences[mark];
    }

    byte[] content(int mark) {
        return Arrays.copyOfRange(bytes, starts[mark], starts[mark + 1]);
    }

    void begin(long sequence) {
        sequences[count++] = sequence;
        starts[count] = starts[count - 1];
    }

    /** Drops the marks whose records are gone, and then those that are closest to their neighbours. */
    void thin(long firstSequence) {
        while (count > 1 && sequences[0] + 1 < firstSequence) {
            remove(0);
        }
        while (count > MOST || (count > 2 && starts[count] > MOST_BYTES)) {
            int crowded = 1;
            for (int mark = 2; mark < count - 1; mark++) {
                crowded = gapWithout(mark) < gapWithout(crowded) ? mark : crowded;
            }
            remove(crowded);
        }
    }

    private long gapWithout(int mark) {
        return sequences[mark + 1] - sequences[mark - 1];
    }

    private void remove(int mark) {
        int length = starts[mark + 1] - starts[mark];
        System.arraycopy(bytes, starts[mark + 1], bytes, starts[mark], starts[count] - starts[mark + 1]);
        count--;
        for (int next = mark; next < count; next++) {
            sequences[next] = sequences[next + 1];
            starts[next + 1] = starts[next + 2] - length;
        }
    }

    void write(DataOutputStream out) throws IOException {
        out.writeInt(count);
        for (int mark = 0; mark < count; mark++) {
            out.writeLong(sequences[mark]);
            out.writeInt(starts[mark + 1] - starts[mark]);
            out.write(bytes, starts[mark], starts[mark + 1] - starts[mark]);
        }
    }

    void read(DataInputStream in) throws IOException {
        for (int left = in.readInt(); left > 0; left--) {
            begin(in.readLong());
            newest.write(in.readNBytes(in.readInt()));
        }
    }
}
