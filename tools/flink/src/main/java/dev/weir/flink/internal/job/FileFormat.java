package dev.weir.flink.internal.job;

import dev.weir.cli.internal.run.Plan;
import dev.weir.flink.internal.InputEvent;
import dev.weir.formats.read.Binding;
import dev.weir.formats.read.InputException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CancellationException;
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
record FileFormat(JobSpec spec, String stream) implements BulkFormat<InputEvent, FileSourceSplit> {
    @Override
    public Reader<InputEvent> createReader(Configuration config, FileSourceSplit split) throws IOException {
        long done = split.getReaderPosition()
                .map(CheckpointedPosition::getRecordsAfterOffset)
                .orElse(0L);
        return new FileReader(OpenFile.of(split.path(), spec.reading(stream)), spec.plan(), stream, done);
    }

    @Override
    public Reader<InputEvent> restoreReader(Configuration config, FileSourceSplit split) throws IOException {
        return createReader(config, split);
    }

    @Override
    public boolean isSplittable() {
        return false;
    }

    @Override
    public TypeInformation<InputEvent> getProducedType() {
        return InputEvent.TYPE;
    }

    /** Weir's reader pushes and Flink pulls, so the reader has a thread of its own. */
    private static final class FileReader implements Reader<InputEvent> {
        /** An empty chunk is the last. */
        private final BlockingQueue<List<InputEvent>> chunks = new ArrayBlockingQueue<>(2);

        private final OpenFile file;
        private final Thread thread;
        private volatile @Nullable Throwable failure;
        private long given;

        // Only the reading thread uses these.
        private final InputWriter writer;
        private long toSkip;
        private List<InputEvent> chunk = new ArrayList<>();

        FileReader(OpenFile file, Plan plan, String stream, long done) {
            this.file = file;
            given = done;
            toSkip = done;
            writer = new InputWriter(plan.input(stream).stream().schema(), file.name(), this::take);
            thread = new Thread(() -> readAll(plan.binding(stream)), "weir-read " + file.name());
            thread.setDaemon(true);
            thread.start();
        }

        private void readAll(Binding binding) {
            try {
                try {
                    InputSource source = new InputSource(file.name(), writer);
                    file.inputs().feed(name -> source, binding);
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

        private void take(InputEvent event) {
            if (toSkip > 0) {
                toSkip--;
                writer.reuseBatch();
                return;
            }
            chunk.add(event);
            if (writer.isFull()) {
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
            writer.startNewBatch();
        }

        @Override
        public @Nullable RecordIterator<InputEvent> readBatch() throws IOException {
            List<InputEvent> events;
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
