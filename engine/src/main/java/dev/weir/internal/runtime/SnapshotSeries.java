package dev.weir.internal.runtime;

import dev.weir.internal.catalog.Catalog;
import dev.weir.internal.checkpoint.QuerySnapshot;
import dev.weir.internal.delivery.Delivery;
import dev.weir.internal.failure.Refusal;
import dev.weir.internal.graph.QueryGraph;
import dev.weir.internal.operator.Counters;
import dev.weir.internal.state.StateReader;
import dev.weir.journal.Store;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One query's snapshots: which to start from, and which two to keep. */
final class SnapshotSeries {
    /** Writes a snapshot, and returns about how many bytes that took. */
    interface Content {
        long writeTo(OutputStream out) throws IOException;
    }

    private final Store store;
    private final Settings settings;
    private final RunningQuery query;
    private final String series;
    private final Catalog.Query stored;
    private volatile long newest;
    private volatile long older;
    private long sizeBytes;

    SnapshotSeries(Store store, Settings settings, RunningQuery query, Catalog.Query stored) {
        this.stored = stored;
        this.store = store;
        this.settings = settings;
        this.query = query;
        series = QuerySnapshot.series(stored.id());
    }

    /** The record of the newest snapshot, or 0. */
    long newest() {
        return newest;
    }

    /** The first record that a recovery could need. */
    long firstNeeded() {
        return older + 1;
    }

    /** Puts the query at the newest point from which its sinks miss nothing. After a promotion that may be a warm state's. */
    void restore(WarmStates.@Nullable State warm) {
        List<Long> starts = usableSnapshots();
        long first = stored.since();
        newest = starts.isEmpty() ? first : starts.get(0);
        older = starts.size() < 2 ? first : starts.get(1);
        if (store.journal().firstSequence() <= first + 1
                && (first == 0 || warnUnlessSound(first, "only a later one can serve"))) {
            starts.add(first);
        }
        if (starts.isEmpty()) {
            throw new Refusal("query '" + query.setup.name()
                    + "' has no sound snapshot, and retention has deleted the journal before record "
                    + store.journal().firstSequence() + "; restore the directory from a copy, or start a new one");
        }
        Delivery rows = query.setup.rows();
        Delivery rejects = query.setup.rejects();
        Counters latest = countersAt(newest);
        rows.assumeDelivered(latest.lastRowNumber());
        rejects.assumeDelivered(latest.lastRejectNumber());
        // A warm state that is behind both snapshots, as while another query was detached, would only slow the start.
        if (warm != null
                && warm.position >= older
                && warm.position + 1 >= store.journal().firstSequence()
                && query.tryToAdopt(warm)) {
            return;
        }
        for (long start : rows.wantsHistory() ? starts.subList(starts.size() - 1, starts.size()) : starts) {
            Counters counters = countersAt(start);
            if (rows.canResumeAfter(counters.lastRowNumber()) && rejects.canResumeAfter(counters.lastRejectNumber())) {
                load(start);
                return;
            }
        }
        long oldest = starts.get(starts.size() - 1);
        Counters gone = countersAt(oldest);
        List<String> warnings = new ArrayList<>();
        allowGap(rows, "row", gone.lastRowNumber(), oldest, warnings);
        allowGap(rejects, "reject", gone.lastRejectNumber(), oldest, warnings);
        warnings.forEach(settings.host()::warn);
        load(oldest);
    }

    /** Refuses a sink that lacks items which can no longer be given, unless it accepts that. */
    private void allowGap(Delivery sink, String item, long lastGone, long oldest, List<String> warnings) {
        if (sink.canResumeAfter(lastGone)) {
            return;
        }
        boolean byChange = stored.since() > 0 && oldest == stored.since();
        String gap = "a sink of query '" + query.setup.name() + "' is behind: it lacks " + item + "s "
                + (sink.committed() + 1) + " to " + lastGone
                + (byChange
                        ? ", which came before the query was changed, and which only a replay gives"
                        : ", and retention has deleted the part of the journal that would give them");
        if (!sink.acceptsGap() && !(byChange && sink.committed() == 0)) {
            throw new Refusal(gap + "; restore the sink, or go on without them in a new or empty one"
                    + " (acceptsGap or startsNow, --output-from oldest or now)");
        }
        warnings.add(gap + "; it goes on without them");
    }

    boolean isNewestSound() {
        return newest == 0 || warnUnlessSound(newest, "the query pauses to take the next one");
    }

    private boolean warnUnlessSound(long sequence, String outcome) {
        boolean sound = store.snapshots().isSound(seriesOf(sequence), sequence);
        if (!sound) {
            settings.host()
                    .warn("the snapshot of query '" + query.setup.name() + "' at record " + sequence + " is damaged; "
                            + outcome);
        }
        return sound;
    }

    private List<Long> usableSnapshots() {
        List<Long> usable = new ArrayList<>();
        for (long sequence : store.snapshots().list(series)) {
            if (!warnUnlessSound(sequence, "recovering from an earlier point")) {
                continue;
            }
            if (sequence > store.journal().lastSequence()) {
                throw new Refusal("the journal ends at record "
                        + store.journal().lastSequence() + ", but a snapshot was taken at record " + sequence
                        + ", so its end is lost; `weir salvage DIR NEW_DIR` keeps the sound part");
            } else if (sequence + 1 >= store.journal().firstSequence()) {
                usable.add(sequence);
            }
        }
        return usable;
    }

    private String seriesOf(long sequence) {
        return seriesOf(stored, sequence);
    }

    private static String seriesOf(Catalog.Query query, long sequence) {
        return sequence == query.since() ? QuerySnapshot.firstSeries(query.id()) : QuerySnapshot.series(query.id());
    }

    private Counters countersAt(long sequence) {
        if (sequence == 0) {
            return new Counters();
        }
        try (InputStream in = store.snapshots().read(seriesOf(sequence), sequence)) {
            return QuerySnapshot.summarize(in).counters();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void load(long sequence) {
        query.load(graph -> read(sequence, graph));
        query.resumeAt(sequence);
    }

    /** Fills a graph that has had no record. Before the first record there is nothing to fill it with. */
    void read(long sequence, QueryGraph graph) {
        read(store, stored, sequence, graph);
    }

    static void read(Store store, Catalog.Query query, long sequence, QueryGraph graph) {
        if (sequence == 0) {
            return;
        }
        try (InputStream in = store.snapshots().read(seriesOf(query, sequence), sequence)) {
            QuerySnapshot.read(in, graph);
            new StateReader(in).checkEnd();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Stores a snapshot, deletes all but it and the one before, and returns its size. One thread at a time. */
    long add(long sequence, Content content) {
        boolean force = settings.forcesSnapshots();
        if (force) {
            store.journal().force();
        }
        store.snapshots().write(series, sequence, force, out -> sizeBytes = content.writeTo(out));
        for (long kept : store.snapshots().list(series)) {
            if (kept != sequence && kept != newest) {
                store.snapshots().delete(series, kept);
            }
        }
        older = newest;
        newest = sequence;
        return sizeBytes;
    }
}
