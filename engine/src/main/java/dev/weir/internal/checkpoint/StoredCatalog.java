package dev.weir.internal.checkpoint;

import dev.weir.internal.catalog.Catalog;
import dev.weir.internal.checkpoint.format1.Format1;
import dev.weir.internal.failure.Refusal;
import dev.weir.internal.record.RecordKind;
import dev.weir.internal.record.RecordView;
import dev.weir.internal.state.StateReader;
import dev.weir.internal.state.StateWriter;
import dev.weir.internal.value.ByteOutput;
import dev.weir.journal.Snapshots;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/**
 * A state directory's copy of its newest catalog. The catalog itself is a record of the journal, which retention may delete.
 * The copy is written first, so a crash between the two leaves a copy whose record is still to come.
 *
 * @param record the sequence of the record that holds the catalog, or {@link #NOT_JOURNALED}
 */
public record StoredCatalog(Catalog catalog, long record) {
    /** Format 1 had only the copy. */
    public static final long NOT_JOURNALED = Long.MAX_VALUE;

    private static final String SERIES = "definition";

    public static boolean existsIn(Snapshots snapshots) {
        return !snapshots.list(SERIES).isEmpty();
    }

    public static StoredCatalog read(Snapshots snapshots) {
        if (!snapshots.isSound(SERIES, 0)) {
            throw new Refusal("the state directory's definition (snapshots/" + SERIES
                    + ".0.snapshot) is missing or damaged; restore it from a copy, "
                    + "or take it from a new directory that was started with the same queries and options");
        }
        try (InputStream stream = snapshots.read(SERIES, 0)) {
            return read(new StateReader(stream), "state directory");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The holder is what an error message calls the thing that is read. */
    public static StoredCatalog read(StateReader in, String holder) {
        int format = in.readInt();
        QuerySnapshot.checkFormat(format, holder);
        return format == Format1.NUMBER
                ? new StoredCatalog(Format1.readCatalog(in), NOT_JOURNALED)
                : new StoredCatalog(Catalog.read(in), in.readLong());
    }

    /** Replaces the copy at one stroke, and forces it to disk. */
    public void write(Snapshots snapshots) {
        snapshots.write(SERIES, 0, true, stream -> {
            StateWriter out = new StateWriter().open(stream);
            write(out);
            out.flush();
        });
    }

    public void write(StateWriter out) {
        out.writeLong(QuerySnapshot.FORMAT);
        catalog.write(out);
        out.writeLong(record);
    }

    /** The journal record, yet to be stamped. */
    public ByteOutput toRecord() {
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        StateWriter out = new StateWriter().open(body);
        catalog.write(out);
        out.flush();
        ByteOutput payload = RecordKind.CATALOG.begin(new ByteOutput(), RecordKind.ALL_SOURCES);
        payload.putVarint(body.size());
        payload.putBytes(body.toByteArray(), 0, body.size());
        return payload;
    }

    /** The catalog in a record of that kind. */
    public static Catalog fromRecord(RecordView record) {
        StateReader in = new StateReader(new ByteArrayInputStream(record.bytes()));
        Catalog catalog = Catalog.read(in);
        in.checkEnd();
        return catalog;
    }
}
