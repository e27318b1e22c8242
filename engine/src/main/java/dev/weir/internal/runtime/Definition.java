package dev.weir.internal.runtime;

import dev.weir.internal.catalog.Catalog;
import dev.weir.internal.checkpoint.StoredCatalog;
import dev.weir.internal.value.ByteOutput;
import dev.weir.journal.Store;
import java.util.List;
import java.util.Objects;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** An engine's catalog, and the steps by which a state directory comes to hold it. */
final class Definition {
    /** The settings at the engine's start, with each stream under the id that the journal knows it by. */
    final Settings settings;

    final StreamHistory history;
    final List<String> droppedSources;
    final List<String> newQueries;
    private final @Nullable Store store;
    private StoredCatalog catalogs;

    /** Stores the catalog of a new directory. That of a changed one is stored only once the start can no longer be refused. */
    Definition(Settings wanted, @Nullable Store store) {
        this.store = store;
        if (store == null
                || (!StoredCatalog.existsIn(store.snapshots())
                        && store.journal().lastSequence() == 0)) {
            settings = wanted;
            droppedSources = List.of();
            newQueries = List.of();
            catalogs = new StoredCatalog(wanted.catalog(), 1);
            if (store != null) {
                catalogs.write(store.snapshots());
            }
        } else {
            Evolution evolution = new Evolution(wanted, store);
            settings = evolution.settings;
            droppedSources = evolution.droppedSources();
            newQueries = evolution.newQueries();
            catalogs = evolution.prepare();
        }
        history = StreamHistory.of(settings, store == null ? null : catalogs);
    }

    Catalog catalog() {
        return catalogs.catalog();
    }

    int firstFreeQueryId() {
        return catalogs.firstFreeQueryId();
    }

    /** Whether the journal lacks the newest catalog. */
    boolean isPending() {
        return store != null && catalogs.record() > store.journal().lastSequence();
    }

    /** Whether the start is a change, which the journal must have even if its input has ended. */
    boolean isChanging() {
        return isPending() && catalogs.versions().size() > 1;
    }

    /**
     * Stores the catalog, and returns its record, which the caller must journal next. No other thread writes yet, so that record's sequence
     * is known. This also upgrades a directory of format 1.
     */
    ByteOutput storeForStart() {
        Store to = Objects.requireNonNull(store);
        StoredCatalog next = new StoredCatalog(catalogs.versions(), to.journal().lastSequence() + 1);
        if (!next.equals(catalogs)) {
            store(next, to);
        }
        return next.toRecord();
    }

    /** Changes the queries of a running engine. {@code journal} writes a record, and returns its sequence. */
    void change(List<Catalog.Query> queries, String description, ToLongFunction<ByteOutput> journal) {
        if (store != null) {
            long after = store.journal().force();
            store(
                    catalogs.plus(new StoredCatalog.Version(
                            after, settings.clock().getAsLong(), catalog().withQueries(queries), List.of(description))),
                    store);
            store(new StoredCatalog(catalogs.versions(), journal.applyAsLong(catalogs.toRecord())), store);
        }
    }

    private void store(StoredCatalog next, Store to) {
        next.write(to.snapshots());
        catalogs = next;
        catalogs.deleteUnneededSnapshots(to);
    }
}
