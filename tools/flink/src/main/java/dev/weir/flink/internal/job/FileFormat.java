package dev.weir.flink.internal.job;

import dev.weir.cli.internal.run.Plan;
import dev.weir.formats.read.InputException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CancellationException;
import org.apache.flink.api.common.typeinfo.PrimitiveArrayTypeInfo;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.connector.file.src.FileSourceSplit;
import org.apache.flink.connector.file.src.reader.BulkFormat;
import org.apache.flink.connector.file.src.util.CheckpointedPosition;
import org.apache.flink.connector.file.src.util.IteratorResultIterator;
import org.jspecify.annotations.Nullable;

/**
 * Reads a file for Flink's file source. Its position is a count of records, and a restored task reads past them again,
 * since how a record is read depends on what those before it showed.
 */
record FileFormat(JobSpec spec) implements BulkFormat<byte[], FileSourceSplit> {
    @Override
    public Reader<byte[]> createReader(Configuration config, FileSourceSplit split) throws IOException {
        long done = split.getReaderPosition()
                .map(CheckpointedPosition::getRecordsAfterOffset)
                .orElse(0L);
        return new FileReader(OpenFile.of(split.path(), spec.reading()), spec.plan(), done);
    }

    @Override
    public Reader<byte[]> restoreReader(Configuration config, FileSourceSplit split) throws IOException {
        return createReader(config, split);
    }

    @Override
    public boolean isSplittable() {
        return false;
    }

    @Override
    public TypeInformation<byte[]> getProducedType() {
        return PrimitiveArrayTypeInfo.BYTE_PRIMITIVE_ARRAY_TYPE_INFO;
    }

    /** Weir's reader pushes and Flink pulls, so the reader has a thread of its own. */
    private static final class FileReader implements Reader<byte[]> {
        private static final int CHUNK_BYTES = 256 << 10;

        /** An empty chunk is the last. */
        private final BlockingQueue<List<byte[]>> chunks = new ArrayBlockingQueue<>(2);

        private final OpenFile file;
        private final Thread thread;
        private volatile @Nullable Throwable failure;
        private long given;

        // The reading thread's.
        private long toSkip;
        private List<byte[]> chunk = new ArrayList<>();
        private int chunkBytes;

        FileReader(OpenFile file, Plan plan, long done) {
            this.file = file;
            given = done;
            toSkip = done;
            thread = new Thread(() -> readAll(plan), "weir-read " + file.name());
            thread.setDaemon(true);
            thread.start();
        }

        private void readAll(Plan plan) {
            try {
                try {
                    RecordPacker packer = new RecordPacker(file.name(), plan, this::take);
                    file.inputs().feed(name -> packer, plan.binding());
                } catch (CancellationException e) {
                    throw e;
                } catch (RuntimeException | Error e) {
                    failure = e;
                }
                if (!chunk.isEmpty()) {
                    handOver();
                }
                handOver();
            } catch (CancellationException closed) {
                // Nobody waits for the rest.
            }
        }

        private void take(byte[] event) {
            if (toSkip > 0) {
                toSkip--;
                return;
            }
            chunk.add(event);
            chunkBytes += event.length;
            if (chunkBytes >= CHUNK_BYTES) {
                handOver();
            }
        }

        private void handOver() {
            try {
                chunks.put(chunk);
            } catch (InterruptedException e) {
                throw new CancellationException();
            }
            chunk = new ArrayList<>();
            chunkBytes = 0;
        }

        @Override
        public @Nullable RecordIterator<byte[]> readBatch() throws IOException {
            List<byte[]> events;
            try {
                events = chunks.take();
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new InterruptedIOException("interrupted while reading " + file.name());
            }
            if (events.isEmpty()) {
                checkFailure();
                return null;
            }
            given += events.size();
            return new IteratorResultIterator<>(
                    events.iterator(), CheckpointedPosition.NO_OFFSET, given - events.size());
        }

        private void checkFailure() throws IOException {
            Throwable cause = failure;
            if (cause instanceof InputException && !(cause.getCause() instanceof IOException)) {
                throw Causes.lasting(String.valueOf(cause.getMessage()).replace("standard input", file.name()));
            }
            if (cause != null) {
                throw new IOException("cannot read " + file.name(), cause);
            }
        }

        @Override
        public void close() throws IOException {
            file.inputs().stop();
            try (file) {
                while (thread.isAlive()) {
                    thread.interrupt();
                    thread.join(100);
                }
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new InterruptedIOException("interrupted while closing " + file.name());
            }
        }
    }
}
