package dev.weir.internal.runtime;

import dev.weir.internal.catalog.Catalog;
import dev.weir.internal.checkpoint.QuerySnapshot;
import dev.weir.internal.failure.Refusal;
import dev.weir.internal.operator.Counters;
import dev.weir.internal.operator.Scans;
import dev.weir.internal.plan.StreamPlan;
import dev.weir.internal.state.StateReader;
import dev.weir.internal.state.StateWriter;
import dev.weir.internal.value.Times;
import dev.weir.journal.Journal;
import dev.weir.journal.JournalReader;
import dev.weir.journal.Store;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A sparse index from time to the journal. Each <i>mark</i> holds the streams' sources and watermarks as of one record, which is all
 * that a query needs to start there. So a query can start after the journal's first records are gone, or close before a given time.
 */
final class TimeIndex {
    /** A record after which a query can start, with a mark or the series of a snapshot that holds the streams' time there. */
    @SuppressWarnings("ArrayRecordComponent")
    record Start(String series, long sequence, byte @Nullable [] mark) {
        static final Start FIRST = new Start("", 0);

        Start(String series, long sequence) {
            this(series, sequence, null);
        }

        boolean isSound(Store store) {
            return sequence == 0 || mark != null || store.snapshots().isSound(series, sequence);
        }

        boolean isOf(Catalog.Query query) {
            return series.equals(QuerySnapshot.series(query.id()))
                    || series.equals(QuerySnapshot.firstSeries(query.id()));
        }

        /** Returns the counters of the query whose snapshot it is. */
        Counters read(Store store, Scans into) {
            if (mark != null) {
                into.readTimes(new StateReader(new ByteArrayInputStream(mark)));
            }
            if (sequence == 0 || mark != null) {
                return new Counters();
            }
            try (InputStream in = store.snapshots().read(series, sequence)) {
                return QuerySnapshot.readTimes(in, into);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    private static final String SERIES = QuerySnapshot.TIME_SERIES;
    private static final long LEAST_STRIDE_BYTES = 256 << 10;
    private static final int STRIDES = TimeMarks.MOST / 2;

    private final Store store;
    private final Settings settings;

    /** The marks. This is also the lock on the fields below it, and is never held for I/O. */
    private final TimeMarks marks;

    private final StateWriter writer = new StateWriter();
    private volatile long newest;

    private final ByteArrayOutputStream toStore = new ByteArrayOutputStream();
    private long stored;

    TimeIndex(Store store, Settings settings) {
        this.store = store;
        this.settings = settings;
        marks = readMarks(store);
        newest = marks.count() == 0 ? 0 : marks.sequence(marks.count() - 1);
        stored = newest;
    }

    /** Reads the stored marks. A damaged index is ignored, since a replay then only has more to read. */
    private static TimeMarks readMarks(Store store) {
        TimeMarks marks = new TimeMarks();
        Optional<Long> sound = store.snapshots().list(SERIES).stream()
                .filter(sequence -> store.snapshots().isSound(SERIES, sequence))
                .findFirst();
        if (sound.isPresent()) {
            try (InputStream in = store.snapshots().read(SERIES, sound.get())) {
                marks.read(new DataInputStream(in));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return marks;
    }

    /** Every place from which the journal can be read to its end, oldest first. A query's snapshot is one too. */
    static List<Start> starts(Store store, Catalog catalog) {
        Journal journal = store.journal();
        Stream<String> ofQueries = catalog.queries().stream()
                .flatMap(query -> Stream.of(QuerySnapshot.series(query.id()), QuerySnapshot.firstSeries(query.id())));
        Stream<Start> snapshots = ofQueries.flatMap(
                series -> store.snapshots().list(series).stream().map(sequence -> new Start(series, sequence)));
        TimeMarks marks = readMarks(store);
        Stream<Start> marked = IntStream.range(0, marks.count())
                .mapToObj(mark -> new Start(SERIES, marks.sequence(mark), marks.content(mark)));
        return Stream.of(Stream.of(Start.FIRST), marked, snapshots)
                .flatMap(starts -> starts)
                .filter(start ->
                        start.sequence + 1 >= journal.firstSequence() && start.sequence <= journal.lastSequence())
                .sorted(Comparator.comparingLong(Start::sequence))
                .toList();
    }

    static Start oldest(Store store, Catalog catalog) {
        return starts(store, catalog).stream()
                .filter(start -> start.isSound(store))
                .findFirst()
                .orElseThrow(() -> new Refusal("retention has deleted the journal before record "
                        + store.journal().firstSequence()
                        + ", and no sound snapshot says where its sources stood; restore the directory from a copy"));
    }

    /** The newest start before which these streams have no event after a time, or else the oldest. */
    static Start lastUpTo(long time, Store store, Catalog catalog, List<StreamPlan> streams, Set<String> read) {
        List<Start> starts = starts(store, catalog);
        for (int i = starts.size() - 1; i > 0; i--) {
            if (starts.get(i).isSound(store)) {
                Scans scans = new Scans(streams, read, false);
                starts.get(i).read(store, scans);
                if (scans.greatestTime() <= time) {
                    return starts.get(i);
                }
            }
        }
        return oldest(store, catalog);
    }

    /** Where the streams stand at the end of the journal, worked out without running a query. */
    static Scans atEnd(Store store, StreamHistory history) {
        Start start = lastUpTo(
                Times.PLUS_INFINITY,
                store,
                Objects.requireNonNull(history.catalogs()).at(store.journal().lastSequence()),
                history.streams(),
                Set.of());
        Scans scans = new Scans(history.streams(), Set.of(), false);
        start.read(store, scans);
        HistoryCursor cursor = new HistoryCursor(history, scans, scans::passTime);
        try (JournalReader reader = store.journal().readFrom(start.sequence + 1)) {
            while (reader.next()) {
                cursor.play(reader.sequence(), reader.payload());
            }
        }
        return scans;
    }

    private void mark(RunningQuery query) {
        synchronized (marks) {
            if (query.position() > newest) {
                newest = query.position();
                marks.begin(newest);
                query.graph().scans.writeTimes(writer.open(marks.newest));
                marks.thin(store.journal().firstSequence());
            }
        }
    }

    /**
     * Stores the marks. Writing a file makes garbage, so this is done only along with a snapshot. The previous file stays, since somebody
     * may be reading it.
     */
    synchronized void store() {
        long sequence;
        synchronized (marks) {
            sequence = newest;
            if (sequence <= stored) {
                return;
            }
            toStore.reset();
            try {
                marks.write(new DataOutputStream(toStore));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        store.snapshots().write(SERIES, sequence, settings.forcesSnapshots(), toStore::writeTo);
        for (long older : store.snapshots().list(SERIES)) {
            if (older != sequence && older != stored) {
                store.snapshots().delete(SERIES, older);
            }
        }
        stored = sequence;
    }

    /** One query's part in making marks, on its own thread. Whichever is furthest ahead makes the next. */
    final class Marker {
        private long lastSeen;
        private long bytesSince;

        void noteBytes(long bytes) {
            bytesSince += bytes;
        }

        void markIfDue(RunningQuery query) {
            if (newest != lastSeen) {
                lastSeen = newest;
                bytesSince = 0;
            }
            if (bytesSince >= LEAST_STRIDE_BYTES
                    && bytesSince >= store.journal().sizeBytes() / STRIDES) {
                mark(query);
            }
        }

        /** Retention cuts the journal where snapshots allow, so a mark is made with each of those. */
        void markSnapshot(RunningQuery query) {
            if (settings.retains()) {
                mark(query);
            }
        }
    }
}
