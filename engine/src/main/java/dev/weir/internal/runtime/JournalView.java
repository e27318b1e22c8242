package dev.weir.internal.runtime;

import dev.weir.internal.catalog.Catalog;
import dev.weir.internal.failure.Refusal;
import dev.weir.internal.record.RecordKind;
import dev.weir.internal.record.RecordView;
import java.util.List;

/** Decodes a journal's records, each with the schema of its stream. */
final class JournalView {
    private final List<Catalog.Stream> streams;
    private final RecordView[] views;
    private int current;

    JournalView(Catalog catalog) {
        streams = catalog.streams();
        views = streams.stream().map(stream -> new RecordView(stream.types())).toArray(RecordView[]::new);
    }

    /** The view is valid until the next record. */
    RecordView read(byte[] record) {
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
