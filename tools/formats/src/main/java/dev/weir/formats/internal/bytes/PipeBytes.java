package dev.weir.formats.internal.bytes;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.util.Arrays;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import org.jspecify.annotations.Nullable;

/** Reads and decompresses a blocking stream on a thread of its own, so that the feeder can always commit or stop. */
public final class PipeBytes implements ByteSource {
    public interface Opener {
        InputStream open() throws IOException;
    }

    private static final int CHUNKS = 8;

    private static final class Chunk {
        final byte[] bytes = new byte[64 << 10];
        int from;
        int to;
    }

    private final BlockingQueue<Chunk> empty = new ArrayBlockingQueue<>(CHUNKS);
    private final BlockingQueue<Chunk> full = new ArrayBlockingQueue<>(CHUNKS);
    private final Thread pump;
    private volatile boolean ended;
    private volatile @Nullable Throwable failure;
    private volatile long bytesRead;

    public PipeBytes(String name, Opener opener, Signal signal) {
        for (int i = 0; i < CHUNKS; i++) {
            empty.add(new Chunk());
        }
        pump = new Thread(() -> pump(name, opener, signal), "weir-input");
        pump.setDaemon(true);
        pump.start();
    }

    /** For any thread. */
    public long bytesRead() {
        return bytesRead;
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        boolean hadEnded = ended;
        Chunk chunk = full.peek();
        if (chunk == null) {
            Throwable cause = failure;
            if (hadEnded && cause != null) {
                throw new IOException(cause.getMessage() == null ? "it is cut off" : cause.getMessage(), cause);
            }
            return hadEnded ? END : 0;
        }
        int count = Math.min(length, chunk.to - chunk.from);
        System.arraycopy(chunk.bytes, chunk.from, into, offset, count);
        chunk.from += count;
        if (chunk.from == chunk.to) {
            empty.add(full.remove());
        }
        return count;
    }

    @Override
    public boolean isPipe() {
        return true;
    }

    @Override
    public void close() {
        pump.interrupt();
    }

    private void pump(String name, Opener opener, Signal signal) {
        try (InputStream raw = opener.open();
                InputStream stream = decompress(raw, name)) {
            long total = 0;
            while (true) {
                Chunk chunk = empty.take();
                chunk.from = 0;
                chunk.to = stream.read(chunk.bytes);
                if (chunk.to == END) {
                    return;
                }
                total += chunk.to;
                bytesRead = total;
                full.add(chunk);
                signal.wake();
            }
        } catch (IOException | InterruptedException | RuntimeException | Error e) {
            failure = e;
        } finally {
            ended = true;
            signal.wake();
        }
    }

    private static InputStream decompress(InputStream raw, String name) throws IOException {
        // Avoid readNBytes(int), in which a FileInputStream tries to seek, and so fails on a pipe.
        byte[] room = new byte[2 * Compression.MAGIC_BYTES];
        int count = raw.readNBytes(room, 0, Compression.MAGIC_BYTES);
        byte[] magic = Arrays.copyOf(
                room, count + (Compression.mayBeZip(room) ? raw.readNBytes(room, count, Compression.MAGIC_BYTES) : 0));
        return Compression.of(magic, name).open(new SequenceInputStream(new ByteArrayInputStream(magic), raw));
    }
}
