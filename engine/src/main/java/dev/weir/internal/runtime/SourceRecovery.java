package dev.weir.internal.runtime;

import dev.weir.internal.catalog.Catalog;
import dev.weir.internal.checkpoint.QuerySnapshot;
import dev.weir.internal.operator.Scans;
import dev.weir.internal.plan.StreamPlan;
import dev.weir.journal.JournalReader;
import dev.weir.journal.Store;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Set;

/** Works out where the streams' sources stand without running a query, from any query's snapshot and the records after it. */
final class SourceRecovery {
    private SourceRecovery() {}

    /** The scans of all streams at the end of the journal. */
    static Scans recover(Store store, Catalog catalog, List<StreamPlan> streams) {
        Scans scans = new Scans(streams, Set.of(), false);
        long position = 0;
        String newest = "";
        for (Catalog.Query query : catalog.queries()) {
            String series = QuerySnapshot.series(query.id());
            for (long sequence : store.snapshots().list(series)) {
                if (sequence > position
                        && sequence <= store.journal().lastSequence()
                        && store.snapshots().isSound(series, sequence)) {
                    position = sequence;
                    newest = series;
                }
            }
        }
        if (position > 0) {
            try (InputStream in = store.snapshots().read(newest, position)) {
                QuerySnapshot.readTimes(in, scans);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        try (JournalReader reader = store.journal().readFrom(position + 1)) {
            while (reader.next()) {
                scans.passTime(reader.payload());
            }
        }
        return scans;
    }
}
