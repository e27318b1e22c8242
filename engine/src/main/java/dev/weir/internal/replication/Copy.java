package dev.weir.internal.replication;

import dev.weir.internal.catalog.Catalog;
import dev.weir.internal.checkpoint.QuerySnapshot;
import dev.weir.internal.checkpoint.StoredCatalog;
import dev.weir.internal.failure.Refusal;
import dev.weir.journal.Snapshots;
import dev.weir.journal.Store;
import java.io.ByteArrayOutputStream;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A standby's state directory. It mirrors the primary's journal and snapshots, so an engine starts on it as on any other. Whoever uses
 * the store on another thread than the receiver's holds this object's lock.
 */
public final class Copy {
    /** The list of snapshots that the standby has must fit into one message. */
    private static final int MOST_HELD = 1000;

    private final StandbyStorage storage;
    private final Consumer<String> warnings;
    private volatile Store store;
    private volatile @Nullable Terms terms;
    private volatile boolean hasStates;
    private final AtomicInteger definitions = new AtomicInteger();

    /** The last snapshot of each series that the primary has sent since it last started. */
    private final Map<String, SnapshotId> received = new ConcurrentHashMap<>();

    public Copy(StandbyStorage storage, Consumer<String> warnings) {
        this.storage = storage;
        this.warnings = warnings;
        store = storage.open();
        try {
            terms = Terms.find(store.snapshots()).orElse(null);
            if (terms == null && StoredCatalog.existsIn(store.snapshots())) {
                throw new Refusal(
                        "this state directory has never been replicated, so it is no primary's copy; give the standby a new one");
            }
            if (StoredCatalog.existsIn(store.snapshots())) {
                deleteDamagedSnapshots();
            }
            hasStates = hasStates(store);
        } catch (RuntimeException e) {
            store.close();
            throw e;
        }
    }

    private void deleteDamagedSnapshots() {
        Snapshots snapshots = store.snapshots();
        for (String series : SnapshotId.changingSeries(StoredCatalog.read(store).catalog())) {
            for (long sequence : snapshots.list(series)) {
                if (!snapshots.isSound(series, sequence)) {
                    warnings.accept("the snapshot " + series + " at record " + sequence
                            + " is damaged; the primary sends another");
                    snapshots.delete(series, sequence);
                }
            }
        }
    }

    public Store store() {
        return store;
    }

    /** A counter that rises when a new catalog is stored, which is before its first record is appended, and when the store is replaced. */
    public int definitions() {
        return definitions.get();
    }

    long term() {
        Terms own = terms;
        return own == null ? 0 : own.term();
    }

    /** Returns its term, or 0 if it is the copy of a directory with another origin. */
    long termOf(long origin) {
        Terms own = terms;
        return own != null && own.origin() == origin ? own.term() : 0;
    }

    /** Whether it has finished its first copy, and so could be promoted. */
    public boolean isWhole() {
        Terms own = terms;
        return hasStates && own != null && store.journal().lastSequence() >= own.wholeAt();
    }

    /** Whether every query has a state to start from, and the journal has all the records after that. */
    private static boolean hasStates(Store store) {
        if (!StoredCatalog.existsIn(store.snapshots())) {
            return false;
        }
        Catalog catalog = StoredCatalog.read(store).catalog();
        return catalog.queries().stream()
                .noneMatch(query -> starts(store, query).isEmpty());
    }

    /** The records after which a query can start, newest first. */
    public static List<Long> starts(Store store, Catalog.Query query) {
        Snapshots snapshots = store.snapshots();
        Stream<Long> first = Stream.of(query.since())
                .filter(since -> since == 0
                        || snapshots.list(QuerySnapshot.firstSeries(query.id())).contains(since));
        return Stream.concat(snapshots.list(QuerySnapshot.series(query.id())).stream(), first)
                .filter(sequence -> sequence + 1 >= store.journal().firstSequence())
                .toList();
    }

    /** Prepares to follow a primary whose journal runs from {@code first} to {@code last}, or returns the reason to refuse it. */
    Optional<String> tryToFollow(Terms primary, long first, long last) {
        Terms own = terms;
        long ownLast = store.journal().lastSequence();
        boolean isEmpty = ownLast < store.journal().firstSequence();
        if (own != null && own.origin() != primary.origin()) {
            return Optional.of("it is the copy of another state directory; give it a new directory");
        }
        if (own != null && own.term() > primary.term()) {
            return Optional.of("it knows of term " + own.term() + ", and the primary is of term " + primary.term());
        }
        int before = definitions();
        if (own == null || isEmpty) {
            startOver(first, "it was empty");
        } else if (ownLast > last || !own.agreesAt(ownLast, primary)) {
            if (own.term() == primary.term()) {
                return Optional.of("it has records that the primary lacks, as after a power cut there;"
                        + " stop the primary and promote the standby, or give the standby a new directory");
            }
            startOver(first, "it ends with records that the new primary never had");
        } else if (ownLast + 1 < first) {
            startOver(first, "the primary's retention has passed it");
        }
        boolean isNewCopy = definitions() != before;
        if (own == null || isNewCopy || !own.reigns().equals(primary.reigns())) {
            received.clear();
        }
        Terms followed = primary.ofStandby(own == null || isNewCopy ? last : own.wholeAt());
        followed.store(store.snapshots());
        terms = followed;
        return Optional.empty();
    }

    private synchronized void startOver(long first, String reason) {
        hasStates = false;
        definitions.incrementAndGet();
        store.close();
        Optional<Path> kept = storage.startOver(first);
        store = storage.open();
        kept.ifPresent(place -> warnings.accept("the standby copies the primary anew, since " + reason
                + "; what it had is in " + place + ", a state directory that you can replay or delete"));
    }

    /**
     * The snapshots that need not be sent again. A first state counts only if this run of the primary has sent it, since any other may be
     * left from a change that never took effect.
     */
    List<SnapshotId> held() {
        List<SnapshotId> newest = StoredCatalog.existsIn(store.snapshots())
                ? SnapshotId.newest(store.snapshots(), StoredCatalog.read(store).catalog(), id -> true)
                : List.of();
        return Stream.concat(newest.stream(), received.values().stream())
                .distinct()
                .limit(MOST_HELD)
                .toList();
    }

    /** Stores a snapshot, and deletes what that makes needless. Meanwhile the caller must not add another, or replace the store. */
    void add(SnapshotId id, ByteArrayOutputStream content, long primarysFirst) {
        Snapshots snapshots = store.snapshots();
        boolean isDefinition = id.series().equals(StoredCatalog.SERIES);
        if (isDefinition && hasDefinition(content)) {
            return;
        }
        store.journal().force();
        snapshots.write(id.series(), id.sequence(), true, content::writeTo);
        if (isDefinition) {
            definitions.incrementAndGet();
        } else {
            received.put(id.series(), id);
        }
        if (StoredCatalog.existsIn(snapshots)) {
            tidy(StoredCatalog.read(store), primarysFirst);
        }
        hasStates = hasStates(store);
    }

    private boolean hasDefinition(ByteArrayOutputStream content) {
        return hasStates && Arrays.equals(StoredCatalog.read(store.snapshots()).toBytes(), content.toByteArray());
    }

    /** Keeps two snapshots of each series, the records that they need, and those that the primary keeps. */
    private void tidy(StoredCatalog catalogs, long primarysFirst) {
        Snapshots snapshots = store.snapshots();
        for (String series : SnapshotId.changingSeries(catalogs.catalog())) {
            snapshots.list(series).stream().skip(2).forEach(sequence -> snapshots.delete(series, sequence));
        }
        long keepFrom = primarysFirst;
        for (Catalog.Query query : catalogs.catalog().queries()) {
            List<Long> starts = starts(store, query);
            keepFrom = Math.min(keepFrom, starts.isEmpty() ? 0 : starts.get(Math.min(1, starts.size() - 1)) + 1);
        }
        store.journal().retain(keepFrom, 0, Long.MAX_VALUE);
        catalogs.deleteUnneededSnapshots(store);
    }

    /** Makes a standby's directory a primary's, and returns the new term. */
    public static long promote(Store store) {
        Terms promoted = checkPromotable(store).promoted();
        store.journal().force();
        promoted.store(store.snapshots());
        return promoted.term();
    }

    public static Terms checkPromotable(Store store) {
        Terms terms = Terms.find(store.snapshots())
                .orElseThrow(() -> new Refusal(
                        "this state directory has never followed a primary, so there is nothing to promote"));
        if (!terms.isStandby()) {
            throw new Refusal("this state directory is a primary's already, in term " + terms.term());
        }
        if (!hasStates(store) || store.journal().lastSequence() < terms.wholeAt()) {
            throw new Refusal(
                    "this standby has not finished its first copy of the primary; let it follow the primary until it has caught up");
        }
        return terms;
    }
}
