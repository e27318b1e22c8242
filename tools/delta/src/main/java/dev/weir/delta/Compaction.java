package dev.weir.delta;

import io.delta.kernel.Operation;
import io.delta.kernel.Snapshot;
import io.delta.kernel.Transaction;
import io.delta.kernel.commit.CommitFailedException;
import io.delta.kernel.data.FilteredColumnarBatch;
import io.delta.kernel.data.Row;
import io.delta.kernel.engine.FileReadResult;
import io.delta.kernel.engine.ParquetHandler;
import io.delta.kernel.exceptions.MaxCommitRetryLimitReachedException;
import io.delta.kernel.internal.actions.AddFile;
import io.delta.kernel.utils.CloseableIterator;
import io.delta.kernel.utils.FileStatus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;

/** Merges a table's small files, in commits that change no row. */
final class Compaction {
    private static final long SMALL_FILE_BYTES = 4 << 20;

    /** A merged file is built in memory. */
    private static final long MERGED_FILE_BYTES = 32 << 20;

    private static final int FEWEST_FILES = 8;

    private final TableLog log;

    Compaction(TableLog log) {
        this.log = log;
    }

    void run() throws IOException {
        for (boolean merged = true; merged; ) {
            Snapshot latest = log.latest();
            List<AddFile> files = choose(log.liveFiles(latest));
            merged = files.size() >= FEWEST_FILES && merge(latest, files);
        }
    }

    /** Takes a file only if the smaller ones together outweigh it, so a row is rewritten a few times at most. */
    private static List<AddFile> choose(List<AddFile> live) {
        List<AddFile> small = live.stream()
                .filter(file -> file.getSize() < SMALL_FILE_BYTES && isPlain(file))
                .sorted(Comparator.comparingLong(AddFile::getSize))
                .toList();
        int chosen = 0;
        long bytes = 0;
        for (int i = 0; i < small.size() && bytes < MERGED_FILE_BYTES; i++) {
            if (small.get(i).getSize() <= bytes) {
                chosen = i + 1;
            }
            bytes += small.get(i).getSize();
        }
        return small.subList(0, chosen);
    }

    /** A copy would bring back the rows that a deletion vector hides, and would lose the ids of tracked rows. */
    private static boolean isPlain(AddFile file) {
        return TableLog.isWeirsFile(file.getPath())
                && file.getDeletionVector().isEmpty()
                && file.getBaseRowId().isEmpty();
    }

    /** Returns false if another writer committed first. That one may have removed these files, so Kernel must not retry. */
    private boolean merge(Snapshot snapshot, List<AddFile> files) throws IOException {
        Path merged = log.newMergedFile();
        List<Row> actions = new ArrayList<>();
        actions.add(log.addition(snapshot, merged, copy(snapshot, files, merged), /* changesData= */ false));
        files.forEach(file -> actions.add(log.removal(file, /* changesData= */ false)));
        Transaction transaction = snapshot.buildUpdateTableTransaction(TableLog.WRITER, Operation.MANUAL_UPDATE)
                .withMaxRetries(0)
                .build(log.engine);
        try {
            log.commit(transaction, actions);
            return true;
        } catch (MaxCommitRetryLimitReachedException e) {
            if (!(e.getCause() instanceof CommitFailedException failure && failure.isConflict())) {
                throw e;
            }
            Files.delete(merged);
            return false;
        }
    }

    /** Returns the number of rows. Oldest first, which keeps the times of neighbouring rows close. */
    private long copy(Snapshot snapshot, List<AddFile> files, Path merged) throws IOException {
        List<FileStatus> sources = files.stream()
                .sorted(Comparator.comparing(AddFile::getPath))
                .map(file -> FileStatus.of(
                        LocalFiles.kernelPath(log.directory.resolve(file.getPath())),
                        file.getSize(),
                        file.getModificationTime()))
                .toList();
        AtomicLong rows = new AtomicLong();
        ParquetHandler parquet = log.engine.getParquetHandler();
        try (CloseableIterator<FileReadResult> batches =
                parquet.readParquetFiles(LocalFiles.iterate(sources), snapshot.getSchema(), Optional.empty())) {
            parquet.writeParquetFileAtomically(LocalFiles.kernelPath(merged), batches.map(batch -> {
                rows.addAndGet(batch.getData().getSize());
                return new FilteredColumnarBatch(batch.getData(), Optional.empty());
            }));
        }
        return rows.get();
    }
}
