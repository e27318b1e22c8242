package dev.weir.delta;

import dev.weir.parquet.internal.Disk;
import io.delta.kernel.Snapshot;
import io.delta.kernel.Table;
import io.delta.kernel.Transaction;
import io.delta.kernel.data.FilteredColumnarBatch;
import io.delta.kernel.data.Row;
import io.delta.kernel.defaults.engine.DefaultEngine;
import io.delta.kernel.engine.Engine;
import io.delta.kernel.hook.PostCommitHook;
import io.delta.kernel.internal.InternalScanFileUtils;
import io.delta.kernel.internal.actions.AddFile;
import io.delta.kernel.internal.actions.SingleAction;
import io.delta.kernel.internal.util.VectorUtils;
import io.delta.kernel.statistics.DataFileStatistics;
import io.delta.kernel.utils.CloseableIterable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;

/** Reads and writes a table's log through Kernel. */
final class TableLog {
    static final String WRITER = "Weir";

    private static final Pattern DATA_FILE = Pattern.compile("(part-\\d{19}|merged)-[\\p{XDigit}-]{36}\\.parquet");

    final Path directory;
    final InstantSource clock;
    final Engine engine = DefaultEngine.create(new LocalFiles());

    TableLog(Path directory, InstantSource clock) {
        this.directory = directory;
        this.clock = clock;
    }

    /** Files that another program wrote are never merged or deleted. */
    static boolean isWeirsFile(String name) {
        return DATA_FILE.matcher(name).matches();
    }

    /** A new name for a file whose last row has this number. */
    Path newPart(long number) {
        return directory.resolve(String.format(Locale.ROOT, "part-%019d-%s.parquet", number, UUID.randomUUID()));
    }

    Path newMergedFile() {
        return directory.resolve("merged-" + UUID.randomUUID() + ".parquet");
    }

    boolean exists() throws IOException {
        Path log = directory.resolve("_delta_log");
        return Files.isDirectory(log) && !Disk.list(log, "[0-9]*").isEmpty();
    }

    Table table() {
        return Table.forPath(engine, directory.toAbsolutePath().toString());
    }

    Snapshot latest() {
        return table().getLatestSnapshot(engine);
    }

    List<AddFile> liveFiles(Snapshot snapshot) {
        List<AddFile> live = new ArrayList<>();
        for (FilteredColumnarBatch files :
                snapshot.getScanBuilder().build().getScanFiles(engine).toInMemoryList()) {
            for (Row file : files.getRows().toInMemoryList()) {
                live.add(new AddFile(file.getStruct(InternalScanFileUtils.ADD_FILE_ORDINAL)));
            }
        }
        return live;
    }

    /** Kernel's public actions can only append, so this and {@link #removal} use its internal ones. */
    Row addition(Snapshot snapshot, Path file, long rows, boolean changesData) throws IOException {
        return SingleAction.createAddFileSingleAction(AddFile.createAddFileRow(
                snapshot.getSchema(),
                file.getFileName().toString(),
                VectorUtils.stringStringMapValue(Map.of()),
                Files.size(file),
                Files.getLastModifiedTime(file).toMillis(),
                changesData,
                Optional.empty(),
                Optional.empty(),
                Optional.empty(),
                Optional.empty(),
                Optional.of(new DataFileStatistics(rows, Map.of(), Map.of(), Map.of(), Optional.empty()))));
    }

    Row removal(AddFile file, boolean changesData) {
        return SingleAction.createRemoveFileSingleAction(
                file.toRemoveFileRow(changesData, Optional.of(clock.millis())));
    }

    /** Returns whether this version got a checkpoint. Without those, each reader and each commit would read the whole log. */
    boolean commit(Transaction transaction, List<Row> actions) throws IOException {
        boolean checkpointed = false;
        for (PostCommitHook hook : transaction
                .commit(engine, CloseableIterable.inMemoryIterable(LocalFiles.iterate(actions)))
                .getPostCommitHooks()) {
            if (hook.getType() == PostCommitHook.PostCommitHookType.CHECKPOINT) {
                hook.threadSafeInvoke(engine);
                checkpointed = true;
            }
        }
        return checkpointed;
    }
}
