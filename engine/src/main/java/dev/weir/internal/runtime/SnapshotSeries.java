package dev.weir.internal.runtime;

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
    private volatile long newest;
    private volatile long older;
    private long sizeBytes;

    SnapshotSeries(Store store, Settings settings, RunningQuery query, int queryId) {
        this.store = store;
        this.settings = settings;
        this.query = query;
        series = QuerySnapshot.series(queryId);
    }

    /** The record of the newest snapshot, or 0. */
    long newest() {
        return newest;
    }

    /** The first record that a recovery could need. */
    long firstNeeded() {
        return older + 1;
    }

    /** Puts the query at the newest point from which its sinks miss nothing. */
    void restore() {
        List<Long> starts = usableSnapshots();
        newest = starts.isEmpty() ? 0 : starts.get(0);
        older = starts.size() < 2 ? 0 : starts.get(1);
        if (store.journal().firstSequence() == 1) {
            starts.add(0L);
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
        allowGap(rows, "row", gone.lastRowNumber(), warnings);
        allowGap(rejects, "reject", gone.lastRejectNumber(), warnings);
        warnings.forEach(settings.host()::warn);
        load(oldest);
    }

    /** Refuses a sink that lacks items which can no longer be given, unless it accepts that. */
    private void allowGap(Delivery sink, String item, long lastGone, List<String> warnings) {
        if (sink.canResumeAfter(lastGone)) {
            return;
        }
        String gap = "a sink of query '" + query.setup.name() + "' is behind: it lacks " + item + "s "
                + (sink.committed() + 1) + " to " + lastGone
                + ", and retention has deleted the part of the journal that would give them";
        if (!sink.acceptsGap()) {
            throw new Refusal(gap + "; restore the sink, or go on without them in a new or empty one"
                    + " (acceptsGap, --output-from oldest)");
        }
        warnings.add(gap + "; it goes on without them");
    }

    boolean isNewestSound() {
        return newest == 0 || warnUnlessSound(newest, "the query pauses to take the next one");
    }

    private boolean warnUnlessSound(long sequence, String outcome) {
        boolean sound = store.snapshots().isSound(series, sequence);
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

    private Counters countersAt(long sequence) {
        if (sequence == 0) {
            return new Counters();
        }
        try (InputStream in = store.snapshots().read(series, sequence)) {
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
        if (sequence == 0) {
            return;
        }
        try (InputStream in = store.snapshots().read(series, sequence)) {
            QuerySnapshot.read(in, graph);
            new StateReader(in).checkEnd();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Stores a snapshot, deletes all but it and the one before, and returns its size. One thread at a time. */
    long add(long sequence, Content content) {
        // Once retention deletes on the strength of a snapshot, a power cut must not take that away.
        boolean force = settings.forced() || settings.retains();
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
