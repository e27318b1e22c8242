package dev.weir.internal.api;

import dev.weir.Event;
import dev.weir.Source;
import dev.weir.internal.ingest.SourceWriter;
import dev.weir.internal.record.RecordKind;

/** Writes the changes to a lookup table as the records of a source. */
public abstract class TableWriter {
    private final SourceWriter source;

    protected TableWriter(SourceWriter source) {
        this.source = source;
    }

    public Event put() {
        return source.event();
    }

    public Event remove() {
        return source.event(RecordKind.REMOVAL_TIME);
    }

    public void commit() {
        source.commit();
    }

    public void beginReplacement() {
        source.write(RecordKind.REPLACEMENT, 0);
    }

    public void endReplacement() {
        source.write(RecordKind.REPLACEMENT, 1);
    }

    public Source source() {
        return source;
    }
}
