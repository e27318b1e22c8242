package dev.weir.delta;

import dev.weir.parquet.internal.Disk;
import io.delta.kernel.Snapshot;
import io.delta.kernel.internal.DeltaHistoryManager;
import io.delta.kernel.internal.TableConfig;
import io.delta.kernel.internal.actions.AddFile;
import io.delta.kernel.internal.snapshot.MetadataCleanup;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Deletes the log entries and the data files that the table's own retention no longer asks for. */
final class Vacuum {
    /** Another writer's file is in the directory a moment before it is in the log. */
    private static final long MARGIN_MILLIS = Duration.ofHours(1).toMillis();

    private final TableLog log;

    Vacuum(TableLog log) {
        this.log = log;
    }

    void run() throws IOException {
        Snapshot latest = log.latest();
        Map<String, String> properties = latest.getTableProperties();
        // Kernel cleans up only after a checkpoint of the latest version, and its hook asks for one by number.
        if (TableConfig.EXPIRED_LOG_CLEANUP_ENABLED.fromMetadata(properties)) {
            MetadataCleanup.cleanupExpiredLogs(
                    log.engine,
                    log.clock::millis,
                    latest.getDataPath(),
                    TableConfig.LOG_RETENTION.fromMetadata(properties));
        }
        long cutOff = log.clock.millis() - TableConfig.TOMBSTONE_RETENTION.fromMetadata(properties);
        // A version since the cut-off has only files that were live then, or that are newer. Kernel's checkpoints lose
        // the
        // tombstones that would say so directly.
        Set<String> needed = Stream.of(latest, snapshotAt(cutOff, latest))
                .flatMap(snapshot -> log.liveFiles(snapshot).stream())
                .map(Vacuum::fileName)
                .collect(Collectors.toSet());
        for (Path file : Disk.list(log.directory, "*.parquet")) {
            String name = file.getFileName().toString();
            // File answers 0 for one that another writer has just deleted, where Files would throw.
            if (TableLog.isWeirsFile(name)
                    && !needed.contains(name)
                    && file.toFile().lastModified() < cutOff - MARGIN_MILLIS) {
                Files.deleteIfExists(file);
            }
        }
    }

    /** The version that was current then, or else the oldest that the log still holds. */
    private Snapshot snapshotAt(long millis, Snapshot latest) {
        long version = DeltaHistoryManager.getActiveCommitAtTimestamp(
                        log.engine,
                        latest,
                        latest.getLogPath(),
                        millis,
                        /* mustBeRecreatable= */ true,
                        /* canReturnLastCommit= */ true,
                        /* canReturnEarliestCommit= */ true,
                        List.of())
                .getVersion();
        return log.table().getSnapshotAsOfVersion(log.engine, version);
    }

    /** Another program may have written the path out in full. */
    private static String fileName(AddFile file) {
        return file.getPath().substring(file.getPath().lastIndexOf('/') + 1);
    }
}
