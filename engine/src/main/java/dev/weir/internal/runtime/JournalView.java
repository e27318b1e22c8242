package dev.weir.internal.runtime;

import dev.weir.internal.catalog.Catalog;
import dev.weir.internal.checkpoint.StoredCatalog;
import dev.weir.internal.failure.Refusal;
import dev.weir.internal.record.RecordKind;
import dev.weir.internal.record.RecordView;
import java.util.List;

/** Decodes a journal's records, in order, each with the schema that its stream had then. */
final class JournalView {
    private final StoredCatalog catalogs;
    private List<Catalog.Stream> streams = List.of();
    private RecordView[] views = new RecordView[0];
    private long sameThrough;
    private int current;

    JournalView(StoredCatalog catalogs) {
        this.catalogs = catalogs;
    }

    /** The view is valid until the next record. */
    RecordView read(long sequence, byte[] record) {
        if (sequence > sameThrough) {
            sameThrough = catalogs.sameThrough(sequence);
            streams = catalogs.at(sequence).streams();
            views = streams.stream()
                    .map(stream -> new RecordView(stream.types()))
                    .toArray(RecordView[]::new);
        }
        views[0].readHeader(record);
        int id = views[0].stream;
        current = 0;
        while (id != RecordKind.ALL_SOURCES && streams.get(current).id() != id) {
            if (++current == views.length) {
                throw new Refusal("a record names stream " + id + ", which does not exist; `weir verify` finds it");
            }
        }
        views[current].read(record);
        return views[current];
    }

    /** The stream of the last record; the first one, if that record names none. */
    Catalog.Stream stream() {
        return streams.get(current);
    }
}
