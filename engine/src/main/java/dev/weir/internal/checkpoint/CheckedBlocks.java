package dev.weir.internal.checkpoint;

import dev.weir.internal.failure.Refusal;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.zip.CRC32C;

/**
 * Bytes in blocks that are checked before they are read, so that damage is never taken for state.
 *
 * <pre>
 * | length | CRC32C | bytes | ... | 0 |
 * </pre>
 */
public final class CheckedBlocks {
    static final String DAMAGED = "the saved state is damaged; start from a sound copy";
    static final String ENDS_TOO_SOON = "the saved state ends too soon; start from a whole copy";

    private static final int MAX_BLOCK_BYTES = 1 << 16;

    private CheckedBlocks() {}

    private static int checksum(byte[] bytes, int offset, int length) {
        CRC32C crc = new CRC32C();
        crc.update(bytes, offset, length);
        return (int) crc.getValue();
    }

    /** Closing writes the end mark, and leaves the stream below open. */
    public static final class Writer extends OutputStream {
        private final DataOutputStream out;

        public Writer(DataOutputStream out) {
            this.out = out;
        }

        @Override
        public void write(int b) throws IOException {
            write(new byte[] {(byte) b}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            for (int done = 0; done < length; done += MAX_BLOCK_BYTES) {
                int part = Math.min(length - done, MAX_BLOCK_BYTES);
                out.writeInt(part);
                out.writeInt(checksum(bytes, offset + done, part));
                out.write(bytes, offset + done, part);
            }
        }

        @Override
        public void close() throws IOException {
            out.writeInt(0);
            out.flush();
        }
    }

    /** Reads nothing past the end mark. */
    public static final class Reader extends InputStream {
        private final DataInputStream in;
        private final byte[] block = new byte[MAX_BLOCK_BYTES];
        private int at;
        private int limit;
        private boolean ended;

        public Reader(DataInputStream in) {
            this.in = in;
        }

        @Override
        public int read() throws IOException {
            return hasMore() ? block[at++] & 0xFF : -1;
        }

        @Override
        public int read(byte[] into, int offset, int length) throws IOException {
            if (!hasMore()) {
                return -1;
            }
            int part = Math.min(length, limit - at);
            System.arraycopy(block, at, into, offset, part);
            at += part;
            return part;
        }

        private boolean hasMore() throws IOException {
            if (at == limit && !ended) {
                try {
                    readBlock();
                } catch (EOFException e) {
                    throw new Refusal(ENDS_TOO_SOON);
                }
            }
            return !ended;
        }

        private void readBlock() throws IOException {
            int length = in.readInt();
            ended = length == 0;
            if (length > 0 && length <= MAX_BLOCK_BYTES) {
                int expected = in.readInt();
                in.readFully(block, 0, length);
                if (checksum(block, 0, length) == expected) {
                    at = 0;
                    limit = length;
                    return;
                }
            }
            if (!ended) {
                throw new Refusal(DAMAGED);
            }
        }
    }
}
