package dev.weir.delta;

import dev.weir.parquet.internal.Disk;
import dev.weir.parquet.internal.RollingSink;
import dev.weir.parquet.internal.RowFile;
import io.delta.kernel.DataWriteContext;
import io.delta.kernel.Operation;
import io.delta.kernel.Snapshot;
import io.delta.kernel.Table;
import io.delta.kernel.Transaction;
import io.delta.kernel.data.FilteredColumnarBatch;
import io.delta.kernel.data.Row;
import io.delta.kernel.defaults.engine.DefaultEngine;
import io.delta.kernel.engine.Engine;
import io.delta.kernel.exceptions.ConcurrentWriteException;
import io.delta.kernel.hook.PostCommitHook;
import io.delta.kernel.internal.InternalScanFileUtils;
import io.delta.kernel.internal.actions.AddFile;
import io.delta.kernel.internal.actions.SingleAction;
import io.delta.kernel.statistics.DataFileStatistics;
import io.delta.kernel.utils.CloseableIterable;
import io.delta.kernel.utils.DataFileStatus;
import java.io.Closeable;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Commits files to a Delta table, each with the number of its last row as the transaction id. */
final class DeltaTable implements RollingSink.Store {
    private static final String WRITER = "Weir";

    private final Path directory;
    private final TableSchema schema;
    private final String applicationId;
    private final boolean replaces;

    /** Stands for the application id in the names of files. */
    private final UUID tag;

    private final Engine engine = DefaultEngine.create(new LocalFiles());
    private @Nullable Closeable lock;
    private long committed;

    DeltaTable(Path directory, TableSchema schema, String applicationId, boolean replaces) {
        this.directory = directory;
        this.schema = schema;
        this.applicationId = applicationId;
        this.replaces = replaces;
        tag = UUID.nameUUIDFromBytes(applicationId.getBytes(StandardCharsets.UTF_8));
    }

    @Override
    public long open() throws IOException {
        if (Files.isDirectory(directory)
                && !exists()
                && !Disk.list(directory, "*.parquet").isEmpty()) {
            throw new IOException("it holds Parquet files, but no Delta table. Name a new directory.");
        }
        lock = Disk.lock(directory, "_weir-" + tag + ".lock");
        if (exists()) {
            Snapshot latest = latest();
            requireOwnIfReplacing(latest);
            committed = lastNumber(latest).orElse(0L);
        }
        Files.deleteIfExists(draft());
        return committed;
    }

    @Override
    public void create() throws IOException {
        if (!exists()) {
            Transaction creation = table().createTransactionBuilder(engine, WRITER, Operation.CREATE_TABLE)
                    .withSchema(engine, schema.type())
                    .withTransactionId(engine, applicationId, 0)
                    .build(engine);
            try {
                commit(creation, CloseableIterable.emptyIterable());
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
        Transaction transaction = table().createTransactionBuilder(engine, WRITER, Operation.STREAMING_UPDATE)
                .withTransactionId(engine, applicationId, number)
                .build(engine);
        Row state = transaction.getTransactionState(engine);
        DataWriteContext context = Transaction.getWriteContext(engine, state, Map.of());

        String name = String.format(Locale.ROOT, "part-%019d-%s.parquet", number, UUID.randomUUID());
        Path data = directory.resolve(name);
        Disk.rename(file.path(), data);
        DataFileStatus status = new DataFileStatus(
                context.getTargetDirectory() + "/" + name,
                Files.size(data),
                Files.getLastModifiedTime(data).toMillis(),
                Optional.of(new DataFileStatistics(file.rows(), Map.of(), Map.of(), Map.of(), Optional.empty())));
        List<Row> actions = replaces ? removalOfAll(latest) : new ArrayList<>();
        actions.addAll(Transaction.generateAppendActions(engine, state, LocalFiles.iterate(List.of(status)), context)
                .toInMemoryList());
        commit(transaction, CloseableIterable.inMemoryIterable(LocalFiles.iterate(actions)));
        committed = number;
    }

    @Override
    public void close() throws IOException {
        if (lock != null) {
            lock.close();
        }
    }

    /** Kernel has no public way to remove a file, and its way to replace a table gives the table a new identity. */
    private List<Row> removalOfAll(Snapshot snapshot) {
        List<Row> removals = new ArrayList<>();
        for (FilteredColumnarBatch files :
                snapshot.getScanBuilder().build().getScanFiles(engine).toInMemoryList()) {
            for (Row file : files.getRows().toInMemoryList()) {
                AddFile added = new AddFile(file.getStruct(InternalScanFileUtils.ADD_FILE_ORDINAL));
                removals.add(SingleAction.createRemoveFileSingleAction(
                        added.toRemoveFileRow(/* dataChange= */ true, Optional.empty())));
            }
        }
        return removals;
    }

    private void commit(Transaction transaction, CloseableIterable<Row> actions) throws IOException {
        for (PostCommitHook hook : transaction.commit(engine, actions).getPostCommitHooks()) {
            // Without checkpoints, each reader and each commit would read the whole log.
            if (hook.getType() == PostCommitHook.PostCommitHookType.CHECKPOINT) {
                hook.threadSafeInvoke(engine);
            }
        }
    }

    private Snapshot latest() throws IOException {
        Snapshot latest = table().getLatestSnapshot(engine);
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

    private boolean exists() throws IOException {
        Path log = directory.resolve("_delta_log");
        return Files.isDirectory(log) && !Disk.list(log, "[0-9]*").isEmpty();
    }

    private Table table() {
        return Table.forPath(engine, directory.toAbsolutePath().toString());
    }
}
