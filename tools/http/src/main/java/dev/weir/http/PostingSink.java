package dev.weir.http;

import dev.weir.ExactlyOnceSink;
import dev.weir.Row;
import dev.weir.Sink;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.HexFormat;

/** Cuts a query's text into batches. A commit puts them in the spool, and only then are they posted. */
final class PostingSink implements ExactlyOnceSink<Row> {
    private static final int BATCH_BYTES = 1 << 20;
    private static final Duration COMMIT_INTERVAL = Duration.ofMillis(100);

    private final String nameInKey;
    private final Sink<Row> writer;
    private final ByteArrayOutputStream text;
    private final Spool spool;
    private final Poster poster;
    private byte[] header = {};
    private long firstRow;
    private long lastRow;
    private boolean hasResumed;

    /** @param writer formats rows into {@code text} */
    PostingSink(String name, Sink<Row> writer, ByteArrayOutputStream text, Spool spool, Poster poster) {
        // A query can be named after its address, which can hold a secret, so only a plain name goes in unhashed.
        nameInKey = name.matches("[\\w.-]{1,100}") ? name : HexFormat.of().formatHex(Gate.sha256(name), 0, Long.BYTES);
        this.writer = writer;
        this.text = text;
        this.spool = spool;
        this.poster = poster;
    }

    @Override
    public long committed() throws Exception {
        writer.flush();
        header = text.toByteArray();
        return spool.open();
    }

    @Override
    public void accept(Row row) throws Exception {
        firstRow = firstRow == 0 ? row.number() : firstRow;
        lastRow = row.number();
        writer.accept(row);
        if (text.size() >= BATCH_BYTES) {
            cutBatch();
        }
    }

    private void cutBatch() throws Exception {
        writer.flush();
        if (text.size() > header.length) {
            spool.add(nameInKey + ":" + firstRow + "-" + lastRow, text.toByteArray());
        }
        text.reset();
        text.writeBytes(header);
        firstRow = 0;
    }

    /** The first flush posts the batches that the last run left in the spool, even if no new row ever comes. */
    @Override
    public void flush() throws IOException {
        if (!hasResumed) {
            hasResumed = true;
            spool.deliver(poster::post);
        }
    }

    @Override
    public void commit(long number) throws Exception {
        beginCommit(number);
        finishCommit(number);
    }

    @Override
    public boolean beginCommit(long number) throws Exception {
        flush();
        cutBatch();
        spool.seal(number);
        return true;
    }

    @Override
    public void finishCommit(long number) throws IOException {
        spool.commit();
        spool.deliver(poster::post);
    }

    @Override
    public Duration commitInterval() {
        return COMMIT_INTERVAL;
    }

    @Override
    public void close() throws IOException {
        spool.close();
    }
}
