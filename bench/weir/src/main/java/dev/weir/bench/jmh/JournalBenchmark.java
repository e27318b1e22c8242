package dev.weir.bench.jmh;

import dev.weir.bench.Scratch;
import dev.weir.journal.JournalReader;
import dev.weir.journal.Store;
import dev.weir.journal.Stores;
import java.io.IOException;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** A record appended and read back, checksums included. */
@State(Scope.Thread)
@SuppressWarnings("NullAway.Init")
public class JournalBenchmark {
    private static final long KEPT_BYTES = 256 << 20;

    @Param({"32", "8192"})
    public int recordBytes;

    private Scratch directory;
    private Store store;
    private JournalReader reader;
    private byte[] record;
    private long sinceRetention;

    @Setup
    public void open() throws IOException {
        directory = new Scratch();
        store = Stores.open(directory.path);
        reader = store.journal().readFrom(1);
        record = new byte[recordBytes];
    }

    @Benchmark
    public boolean appendAndRead() {
        long sequence = store.journal().append(record, record.length);
        sinceRetention += record.length;
        if (sinceRetention > KEPT_BYTES) {
            store.journal().retain(sequence, KEPT_BYTES, Long.MAX_VALUE);
            sinceRetention = 0;
        }
        return reader.next();
    }

    @TearDown
    public void close() throws IOException {
        reader.close();
        store.close();
        directory.close();
    }
}
