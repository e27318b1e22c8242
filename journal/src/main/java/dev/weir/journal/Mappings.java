package dev.weir.journal;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;

/** Maps files, and unmaps them without waiting for a garbage collection, which may never come. */
final class Mappings {
    private static final Object UNSAFE;
    private static final Method INVOKE_CLEANER;

    static {
        try {
            Class<?> type = Class.forName("sun.misc.Unsafe");
            Field instance = type.getDeclaredField("theUnsafe");
            instance.setAccessible(true);
            UNSAFE = instance.get(null);
            INVOKE_CLEANER = type.getMethod("invokeCleaner", ByteBuffer.class);
        } catch (ReflectiveOperationException e) {
            throw new JournalException("The journal needs the JDK's module jdk.unsupported", e);
        }
    }

    private Mappings() {}

    /** Maps the whole file. An interrupt closes the handle that is mapping, so each try has a handle of its own. */
    static ByteBuffer map(Path path, FileChannel.MapMode mode) throws IOException {
        boolean interrupted = false;
        try {
            while (true) {
                interrupted |= Thread.interrupted();
                try (var file =
                        new RandomAccessFile(path.toFile(), mode == FileChannel.MapMode.READ_ONLY ? "r" : "rw")) {
                    long size = file.length();
                    try {
                        return file.getChannel()
                                .map(mode, 0, Math.min(size, Integer.MAX_VALUE))
                                .order(ByteOrder.LITTLE_ENDIAN);
                    } catch (IOException e) {
                        // The other cause for a new try is the writer, which shortens a segment as it seals it.
                        if (!(e instanceof ClosedByInterruptException) && file.length() >= size) {
                            throw e;
                        }
                    }
                }
            }
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    static void unmap(ByteBuffer view) {
        try {
            INVOKE_CLEANER.invoke(UNSAFE, view);
        } catch (ReflectiveOperationException e) {
            throw new JournalException("Cannot release a mapped file", e);
        }
    }
}
