package dev.weir.formats.write;

import dev.weir.ExactlyOnceSink;
import dev.weir.Sink;
import java.io.IOException;
import java.time.Duration;

/** Encodes items into a buffer, and passes that to an output, which it opens at the engine's first call. */
class TextSink<T> implements Sink<T> {
    private static final int BUFFER_BYTES = 64 << 10;

    private final Encoder<T> encoder;
    private final Output output;
    private final OutputBuffer buffer = new OutputBuffer();
    private boolean started;
    private boolean inBatch;
    private boolean hadTable;
    /** Stays set if the output throws, so that closing does not write the same bytes, or fail, again. */
    private boolean writing;

    TextSink(Encoder<T> encoder, Output output) {
        this.encoder = encoder;
        this.output = output;
    }

    @Override
    public void accept(T item) throws IOException {
        start();
        inBatch = true;
        encoder.add(item, buffer);
        if (buffer.length() >= BUFFER_BYTES) {
            drain();
        }
    }

    @Override
    public void beginTable() throws IOException {
        start();
        if (output.replacesTables()) {
            buffer.clear();
            output.beginTable();
            encoder.begin(buffer);
        } else if (hadTable) {
            encoder.release(buffer, true);
            encoder.separate(buffer);
            encoder.begin(buffer);
        }
        hadTable = true;
    }

    @Override
    public void endBatch(long batchId) {
        inBatch = false;
        if (hadTable) {
            encoder.release(buffer, true);
        }
    }

    @Override
    public void flush() throws IOException {
        start();
        if (!(inBatch && output.replacesTables())) {
            release(hadTable || output.replacesTables());
            writing = true;
            output.flush();
            writing = false;
        }
    }

    @Override
    public void close() throws IOException {
        try (output) {
            if (started && !writing && !(output instanceof Output.Committing)) {
                encoder.release(buffer, true);
                flush();
            }
        }
    }

    final void start() throws IOException {
        if (!started) {
            boolean empty = output.open();
            started = true;
            if (empty) {
                encoder.begin(buffer);
                begun();
            }
        }
    }

    /** Called once the header of an empty output is in the buffer. */
    void begun() throws IOException {}

    final void release(boolean last) throws IOException {
        encoder.release(buffer, last);
        drain();
    }

    private void drain() throws IOException {
        if (buffer.length() > 0) {
            writing = true;
            output.write(buffer);
            writing = false;
            buffer.clear();
        }
    }

    /** The same, for an output that commits. */
    static final class ExactlyOnce<T> extends TextSink<T> implements ExactlyOnceSink<T> {
        private final Output.Committing output;
        private final Duration commitInterval;
        private final boolean quotesLineEnds;
        private final OutputBuffer header;

        ExactlyOnce(Encoder<T> encoder, Output.Committing output, Duration commitInterval, OutputBuffer header) {
            super(encoder, output);
            this.header = header;
            this.output = output;
            this.commitInterval = commitInterval;
            quotesLineEnds = encoder.quotesLineEnds();
        }

        @Override
        public long committed() throws IOException {
            output.checkHeader(header);
            return output.committed();
        }

        @Override
        public boolean rollBack(long number) throws IOException {
            return output.rollBack(number, quotesLineEnds);
        }

        @Override
        public void commit(long number) throws IOException {
            start();
            release(true);
            output.commit(number);
        }

        @Override
        public boolean beginCommit(long number) throws IOException {
            start();
            release(true);
            return output.beginCommit(number);
        }

        @Override
        public void finishCommit(long number) throws IOException {
            output.finishCommit(number);
        }

        @Override
        public Duration commitInterval() {
            return commitInterval;
        }

        /** The header stays even if no row ever comes. */
        @Override
        void begun() throws IOException {
            commit(0);
        }
    }
}
