package dev.weir.journal;

import java.io.IOException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import net.openhft.chronicle.bytes.Bytes;
import net.openhft.chronicle.bytes.BytesStore;
import net.openhft.chronicle.core.io.BackgroundResourceReleaser;
import net.openhft.chronicle.core.io.ReferenceOwner;
import net.openhft.chronicle.queue.ExcerptAppender;
import net.openhft.chronicle.wire.DocumentContext;
import net.openhft.chronicle.wire.WriteAfterEOFException;

/** Writes one segment through a Chronicle appender of its own. */
final class ChronicleSegment implements Disk.Appender {
    /** All segments share one handle, because the JVM generates a class for each handle that is called often. */
    private static final MethodHandle WRITE = findWrite();

    private final ExcerptAppender appender;
    private final Bytes<?> file;
    private final BytesStore<?, ?> mapping;
    private final ReferenceOwner owner = ReferenceOwner.temporary("segment");
    private final MethodHandle write = WRITE;
    private boolean closed;

    /** Creates and maps the file. If that fails, closing the queue closes the appender. */
    ChronicleSegment(ExcerptAppender appender) {
        this.appender = appender;
        appender.singleThreadedCheckDisabled(true);
        // Chronicle makes a file only when a document is started.
        try (DocumentContext document = appender.writingDocument()) {
            document.rollbackOnClose();
        }
        file = appender.wire().bytes();
        mapping = file.bytesStore();
        mapping.reserve(owner);
    }

    /**
     * Calls {@link #write} through a handle in an instance field, which the JIT cannot inline. Otherwise it would
     * compile Chronicle's long write path into each caller, and again after each new segment, which costs a short run
     * more time than all its writes do.
     */
    @Override
    public int append(byte[] frame, int length) throws IOException {
        try {
            return (int) write.invokeExact(this, frame, length);
        } catch (IOException | RuntimeException | Error e) {
            throw e;
        } catch (Throwable e) {
            throw new IOException(e);
        }
    }

    private static MethodHandle findWrite() {
        try {
            return MethodHandles.lookup()
                    .findVirtual(
                            ChronicleSegment.class, "write", MethodType.methodType(int.class, byte[].class, int.class));
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("the journal's jar lacks a method", e);
        }
    }

    @SuppressWarnings("UnusedMethod") // It is called through the handle.
    private int write(byte[] frame, int length) throws IOException {
        int start;
        // Not writeBytes, which copies a word at a time. A partial frame that a failure commits fails its checksum.
        try (DocumentContext document = appender.writingDocument()) {
            Bytes<?> body = document.wire().bytes();
            start = (int) body.writePosition();
            body.write(frame, 0, length);
        } catch (WriteAfterEOFException e) {
            throw Layout.takenOver();
        }
        requireWritten(file, start, frame, length);
        return endOfDocuments(file, start + length);
    }

    /**
     * Compiled code skips a write to a page that the disk cannot supply, and JDK 17 throws only some time later, when
     * the record may have been acknowledged. So read back both ends of the document.
     */
    private static void requireWritten(Bytes<?> file, int start, byte[] frame, int length) {
        int last = length - Integer.BYTES;
        if (file.readVolatileInt(start - Documents.PREFIX_BYTES) != length
                || file.readInt((long) start + last) != Frame.intAt(frame, last)) {
            throw new InternalError("A write to a mapped page was lost");
        }
    }

    /** Chronicle may have put an index after the record. */
    private static int endOfDocuments(Bytes<?> file, int endOfRecord) {
        int end = Documents.align(endOfRecord);
        for (int prefix = file.readVolatileInt(end); Documents.isMetadata(prefix); prefix = file.readVolatileInt(end)) {
            end = Documents.align(end + Documents.PREFIX_BYTES + Documents.length(prefix));
        }
        return end;
    }

    @Override
    public void markEnd(int position) {
        mapping.writeOrderedInt(position, Documents.END_MARK);
        if (mapping.readVolatileInt(position) != Documents.END_MARK) {
            throw new InternalError("A write to a mapped page was lost");
        }
    }

    /** Synchronized with {@link #close}, because touching a page that is no longer mapped would kill the JVM. */
    @Override
    public synchronized void touch(int position, boolean dirty) {
        if (closed) {
            return;
        }
        if (dirty) {
            mapping.compareAndSwapInt(position, 0, 0);
        } else {
            mapping.readVolatileInt(position);
        }
    }

    @Override
    public void close() throws IOException {
        synchronized (this) {
            closed = true;
        }
        Uninterrupted.call(() -> {
            mapping.release(owner);
            appender.close();
            BackgroundResourceReleaser.releasePendingResources();
            return appender;
        });
    }
}
