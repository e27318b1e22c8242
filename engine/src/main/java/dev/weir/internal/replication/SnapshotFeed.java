package dev.weir.internal.replication;

import dev.weir.internal.catalog.Catalog;
import dev.weir.internal.checkpoint.QuerySnapshot;
import dev.weir.internal.checkpoint.StoredCatalog;
import dev.weir.internal.value.ByteOutput;
import dev.weir.journal.JournalException;
import dev.weir.journal.Store;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** Chooses the snapshots that a standby lacks, and cuts them into items. It serves one session. */
final class SnapshotFeed {
    private static final long LOOK_NANOS = 250_000_000;

    /** A snapshot to send. Its content is missing if it has been deleted since it was chosen. */
    private record Shipment(SnapshotId id, CompletableFuture<Optional<InputStream>> content) {}

    private final Store store;
    private final LinkEnvironment environment;
    private final Set<SnapshotId> held;
    private final Set<SnapshotId> unreadable = new HashSet<>();
    private final Deque<Shipment> queue = new ArrayDeque<>();
    private final byte[] part = new byte[Channel.MAX_MESSAGE_BYTES];
    private Catalog catalog;
    private long nextChangeAfter;
    private boolean holdsRecordsBack;
    private long lookedAt;

    /** The count of stored snapshots when all were last queued, or -1 if they must be listed again. */
    private long takenBefore = -1;

    /**
     * The bytes of snapshots sent, less the bytes of records sent since. While it is above 0, further snapshots wait for a pause in the
     * records, so that they take at most half of a busy link.
     */
    private long debt;

    SnapshotFeed(Store store, LinkEnvironment environment, Set<SnapshotId> held, long last) {
        this.store = store;
        this.environment = environment;
        this.held = held;
        lookedAt = environment.nanoTime().getAsLong() - LOOK_NANOS;
        catalog = queueDefinition(last);
    }

    /**
     * Called when the catalog changes after the record {@code last}. The standby must get the change's first states, and then its definition,
     * before the next.
     */
    void beforeChangeAfter(long last) {
        catalog = queueDefinition(last);
    }

    /** A crash can leave a change stored without its record, and a recovery gives the rows of its new query all the same. */
    boolean hasChangeAfter(long last) {
        return last >= nextChangeAfter;
    }

    private Catalog queueDefinition(long last) {
        StoredCatalog stored = StoredCatalog.read(store.snapshots());
        nextChangeAfter = stored.sameThrough(last + 1);
        StoredCatalog catalogs = stored.within(last);
        for (Catalog.Query query : catalogs.allQueries()) {
            SnapshotId first = new SnapshotId(QuerySnapshot.firstSeries(query.id()), query.since());
            if (query.since() > 0 && held.add(first)) {
                queue(first);
            }
        }
        queue.add(new Shipment(
                new SnapshotId(StoredCatalog.SERIES, 0),
                CompletableFuture.completedFuture(Optional.of(new ByteArrayInputStream(catalogs.toBytes())))));
        holdsRecordsBack = true;
        takenBefore = -1;
        return catalogs.catalog();
    }

    private void queue(SnapshotId id) {
        queue.add(new Shipment(id, CompletableFuture.supplyAsync(() -> open(id), environment.background())));
    }

    private Optional<InputStream> open(SnapshotId id) {
        try {
            return Optional.of(store.snapshots().read(id.series(), id.sequence()));
        } catch (JournalException e) {
            // A snapshot that is gone or damaged is skipped. The query itself warns of damage.
            if (store.snapshots().isSound(id.series(), id.sequence())) {
                throw e;
            }
            return Optional.empty();
        }
    }

    boolean holdsRecordsBack() {
        return holdsRecordsBack;
    }

    void noteRecordBytes(int bytes) {
        debt = Math.max(0, debt - bytes);
    }

    /**
     * Queues the new snapshots that cover no record after {@code sent}. Listing them makes garbage, so it does that only when {@code
     * taken}, the count of stored snapshots, has changed.
     */
    void look(long now, long sent, long taken, boolean isUrgent) {
        if (!queue.isEmpty() || taken == takenBefore || now - lookedAt < LOOK_NANOS || (debt > 0 && !isUrgent)) {
            return;
        }
        lookedAt = now;
        List<SnapshotId> due =
                SnapshotId.newest(store.snapshots(), catalog, id -> id.sequence() <= sent && !unreadable.contains(id));
        if (due.equals(SnapshotId.newest(store.snapshots(), catalog, id -> !unreadable.contains(id)))) {
            takenBefore = taken;
        }
        for (SnapshotId id : due) {
            if (!held.contains(id)) {
                held.removeIf(older -> older.series().equals(id.series()));
                held.add(id);
                queue(id);
            }
        }
    }

    boolean isEmpty() {
        return queue.isEmpty();
    }

    /** Adds one item with at most {@code room} bytes of content, if a snapshot is ready to be read. */
    void fill(ByteOutput message, int room) {
        Shipment first = queue.peek();
        if (first == null || !first.content.isDone()) {
            return;
        }
        InputStream content = first.content.join().orElse(null);
        try {
            int length = content == null ? 0 : content.readNBytes(part, 0, room);
            if (length > 0) {
                Item.FILE_PART.write(message, part, 0, length);
                debt += length;
                return;
            }
            if (content != null) {
                content.close();
                ByteOutput name = new ByteOutput();
                first.id.write(name);
                Item.FILE_END.write(message, name.bytes, 0, name.length);
            } else {
                // Another snapshot of its series must serve, or the standby might never finish its first copy.
                unreadable.add(first.id);
                takenBefore = -1;
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        queue.remove();
        holdsRecordsBack &= !queue.isEmpty();
    }

    void close() {
        try {
            for (Shipment shipment : queue) {
                shipment.content.join().orElse(InputStream.nullInputStream()).close();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
