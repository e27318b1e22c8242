package dev.weir.delta;

import dev.weir.parquet.internal.Disk;
import dev.weir.parquet.internal.RollingSink;
import dev.weir.parquet.internal.RowFile;
import io.delta.kernel.Operation;
import io.delta.kernel.Snapshot;
import io.delta.kernel.Transaction;
import io.delta.kernel.data.Row;
import io.delta.kernel.engine.Engine;
import io.delta.kernel.exceptions.ConcurrentWriteException;
import java.io.Closeable;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Commits files to a Delta table, each with the number of its last row as the transaction id. */
final class DeltaTable implements RollingSink.Store {
    /** Delta's defaults suit a commit every hour. With one every 10 s they would keep half a million files. */
    private static final Map<String, String> PROPERTIES = Map.of(
            "delta.checkpointInterval", "100",
            "delta.logRetentionDuration", "interval 1 days",
            "delta.deletedFileRetentionDuration", "interval 1 days");

    private final Path directory;
    private final TableSchema schema;
    private final String applicationId;
    private final boolean replaces;

    /** Stands for the application id in the names of files. */
    private final UUID tag;

    private final TableLog log;
    private final Engine engine;
    private @Nullable Closeable lock;
    private long committed;

    DeltaTable(TableLog log, TableSchema schema, String applicationId, boolean replaces) {
        this.log = log;
        directory = log.directory;
        engine = log.engine;
        this.schema = schema;
        this.applicationId = applicationId;
        this.replaces = replaces;
        tag = UUID.nameUUIDFromBytes(applicationId.getBytes(StandardCharsets.UTF_8));
    }

    @Override
    public long open() throws IOException {
        if (Files.isDirectory(directory)
                && !log.exists()
                && !Disk.list(directory, "*.parquet").isEmpty()) {
            throw new IOException("it holds Parquet files, but no Delta table. Name a new directory.");
        }
        lock = Disk.lock(directory, "_weir-" + tag + ".lock");
        if (log.exists()) {
            Snapshot latest = latest();
            requireOwnIfReplacing(latest);
            committed = lastNumber(latest).orElse(0L);
        }
        Files.deleteIfExists(draft());
        return committed;
    }

    @Override
    public void create() throws IOException {
        if (!log.exists()) {
            Transaction creation = log.table()
                    .createTransactionBuilder(engine, TableLog.WRITER, Operation.CREATE_TABLE)
                    .withSchema(engine, schema.type())
                    .withTableProperties(engine, PROPERTIES)
                    .withTransactionId(engine, applicationId, 0)
                    .build(engine);
            try {
                log.commit(creation, List.of());
            } catch (ConcurrentWriteException anotherWasFirst) {
                requireOwnIfReplacing(latest());
            }
        }
    }

    @Override
    public Path draft() {
        return directory.resolve(".weir-" + tag + ".tmp");
    }

    @Override
    public void publish(RowFile file, long number) throws IOException {
        Snapshot latest = latest();
        long found = lastNumber(latest).orElse(0L);
        if (found != committed) {
            throw new IOException("the table was at row " + committed + " and is now at row " + found
                    + ", so something else has changed it. Run again to go on from there.");
        }
        Transaction transaction = log.table()
                .createTransactionBuilder(engine, TableLog.WRITER, Operation.STREAMING_UPDATE)
                .withTransactionId(engine, applicationId, number)
                .build(engine);
        Path data = log.newPart(number);
        Disk.rename(file.path(), data);
        List<Row> actions = new ArrayList<>();
        if (replaces) {
            // Kernel's own way to replace a table would give it a new identity.
            log.liveFiles(latest).forEach(old -> actions.add(log.removal(old, /* changesData= */ true)));
        }
        actions.add(log.addition(latest, data, file.rows(), /* changesData= */ true));
        boolean checkpointed = log.commit(transaction, actions);
        committed = number;
        if (checkpointed) {
            new Compaction(log).run();
            new Vacuum(log).run();
        }
    }

    @Override
    public void close() throws IOException {
        if (lock != null) {
            lock.close();
        }
    }

    private Snapshot latest() throws IOException {
        Snapshot latest = log.latest();
        schema.requireFits(latest);
        return latest;
    }

    private void requireOwnIfReplacing(Snapshot latest) throws IOException {
        if (replaces && lastNumber(latest).isEmpty()) {
            throw new IOException(
                    "complete mode would replace the rows of a table that this query did not create. Name a new directory.");
        }
    }

    private Optional<Long> lastNumber(Snapshot snapshot) {
        return snapshot.getLatestTransactionVersion(engine, applicationId);
    }
}
