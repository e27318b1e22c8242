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
final class FileFeed {
    private static final long LOOK_NANOS = 250_000_000;

    /** A snapshot to send. Its content is missing if it has been deleted since it was chosen. */
    private record Shipment(FileId id, CompletableFuture<Optional<InputStream>> content) {}

    private final Store store;
    private final Surroundings surroundings;
    private final Set<FileId> held;
    private final Set<FileId> unreadable = new HashSet<>();
    private final Deque<Shipment> queue = new ArrayDeque<>();
    private final byte[] part = new byte[Channel.MAX_MESSAGE_BYTES];
    private Catalog catalog;
    private boolean holdsRecordsBack;
    private long lookedAt;
    private long takenBefore = -1;

    /** The bytes of snapshots that were sent, less those of records. Above 0, further snapshots wait for a lull. */
    private long debt;

    FileFeed(Store store, Surroundings surroundings, Set<FileId> held, long last) {
        this.store = store;
        this.surroundings = surroundings;
        this.held = held;
        lookedAt = surroundings.nanoTime().getAsLong() - LOOK_NANOS;
        catalog = queueDefinition(last);
    }

    /** A standby must have a change's first states, and then its definition, before it has the record that follows this one. */
    void beforeChangeAfter(long last) {
        catalog = queueDefinition(last);
    }

    private Catalog queueDefinition(long last) {
        StoredCatalog catalogs = StoredCatalog.read(store.snapshots()).within(last);
        for (Catalog.Query query : catalogs.allQueries()) {
            FileId first = new FileId(QuerySnapshot.firstSeries(query.id()), query.since());
            if (query.since() > 0 && held.add(first)) {
                queue(first);
            }
        }
        queue.add(new Shipment(
                new FileId(StoredCatalog.SERIES, 0),
                CompletableFuture.completedFuture(Optional.of(new ByteArrayInputStream(catalogs.toBytes())))));
        holdsRecordsBack = true;
        takenBefore = -1;
        return catalogs.catalog();
    }

    private void queue(FileId id) {
        queue.add(new Shipment(id, CompletableFuture.supplyAsync(() -> open(id), surroundings.background())));
    }

    private Optional<InputStream> open(FileId id) {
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

    /** Queues the new snapshots of records that were sent. Listing them makes garbage, so it waits until {@code taken} changes. */
    void look(long now, long sent, long taken, boolean isUrgent) {
        if (!queue.isEmpty() || taken == takenBefore || now - lookedAt < LOOK_NANOS || (debt > 0 && !isUrgent)) {
            return;
        }
        lookedAt = now;
        List<FileId> due =
                FileId.newest(store.snapshots(), catalog, id -> id.sequence() <= sent && !unreadable.contains(id));
        if (due.equals(FileId.newest(store.snapshots(), catalog, id -> !unreadable.contains(id)))) {
            takenBefore = taken;
        }
        for (FileId id : due) {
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

    /** Adds an item of at most so many bytes of content, if one is ready. */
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
