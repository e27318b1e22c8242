package dev.weir.internal.ingest;

import dev.weir.Reparser;
import dev.weir.Schema;
import dev.weir.internal.failure.Refusal;
import dev.weir.internal.record.RecordView;
import dev.weir.internal.record.Replacements;
import dev.weir.internal.record.Rewriter;
import dev.weir.internal.value.Vector;
import java.util.function.Consumer;

/** Rebuilds a record's events from their raw text, through the user's reparser. */
public final class Reparsing implements Rewriter, EventWriter.Host {
    private final Reparser reparser;
    private final Replacements out;
    private final EventWriter event;

    public Reparsing(Schema schema, Reparser reparser) {
        this.reparser = reparser;
        out = new Replacements(EventWriter.typesOf(schema));
        event = new EventWriter(schema, out.batch, this);
    }

    @Override
    public void rewrite(RecordView record, String source, String context, Consumer<byte[]> replacements) {
        if (!record.hasRaw()) {
            throw new Refusal("the source '" + source
                    + "' journaled no raw records, so its events can only be replayed with their own schema");
        }
        Vector raw = record.raw();
        for (int lane = 0; lane < record.count; lane++) {
            event.begin();
            out.begin(record, lane);
            // Several queries may be reading older records at once.
            synchronized (reparser) {
                reparser.parse(source, context, raw.bytes, raw.textOffset(lane), raw.textLength(lane), event);
            }
            if (event.isOpen()) {
                event.add();
            }
            out.end(record, lane, replacements);
        }
    }

    @Override
    public void addLocked(EventWriter writer) {
        writer.batch.add();
    }

    /** Does nothing, since {@link Replacements#end} grows or empties a full batch. */
    @Override
    public void onFull(EventWriter writer) {}
}
