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
import dev.weir.journal.Store;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A state directory's copy of its catalogs. Each is also a record of the journal, which retention may delete. The copy is written
 * first, and that is when a change takes effect; so a crash between the two leaves a copy whose record is still to come.
 *
 * @param versions oldest first
 * @param record the sequence of the record that holds the newest catalog, or {@link #NOT_JOURNALED}
 */
public record StoredCatalog(List<Version> versions, long record) {
    /**
     * A catalog, and how it came about.
     *
     * @param after it holds for the records that follow this one
     * @param stamp the clock at the change
     */
    public record Version(long after, long stamp, Catalog catalog, List<String> changes) {}

    /** The newest catalog has no journal record: that is yet to be written, or the directory is of format 1. */
    public static final long NOT_JOURNALED = Long.MAX_VALUE;

    public static final String SERIES = "definition";

    public StoredCatalog(Catalog first, long record) {
        this(List.of(new Version(0, 0, first, List.of())), record);
    }

    /** The newest. */
    public Catalog catalog() {
        return versions.get(versions.size() - 1).catalog;
    }

    /** The one that holds for a record. */
    public Catalog at(long sequence) {
        int version = versions.size() - 1;
        while (version > 0 && versions.get(version).after >= sequence) {
            version--;
        }
        return versions.get(version).catalog;
    }

    /** The last record for which the same catalog holds as for this one. */
    public long sameThrough(long sequence) {
        return versions.stream()
                .mapToLong(Version::after)
                .filter(after -> after >= sequence)
                .min()
                .orElse(Long.MAX_VALUE);
    }

    public StoredCatalog plus(Version next) {
        return new StoredCatalog(
                Stream.concat(versions.stream(), Stream.of(next)).toList(), NOT_JOURNALED);
    }

    /** Replaces the newest catalog with a more complete one, without adding a version. */
    public StoredCatalog withNewest(Catalog completed) {
        List<Version> all = new ArrayList<>(versions);
        Version newest = all.remove(all.size() - 1);
        all.add(new Version(newest.after, newest.stamp, completed, newest.changes));
        return new StoredCatalog(all, record);
    }

    /** Without the changes that a salvage has cut off. */
    public StoredCatalog within(long lastSequence) {
        List<Version> kept = versions.stream()
                .filter(version -> version.after <= lastSequence)
                .toList();
        return kept.size() == versions.size() ? this : new StoredCatalog(kept, NOT_JOURNALED);
    }

    /** Every query that any version has, each once. */
    public List<Catalog.Query> allQueries() {
        Map<Integer, Catalog.Query> byId = new TreeMap<>();
        versions.forEach(version -> version.catalog.queries().forEach(query -> byId.put(query.id(), query)));
        return List.copyOf(byId.values());
    }

    /** The record after which a query was changed or dropped, or the greatest number if it was not. */
    public long lastRecordOf(Catalog.Query query) {
        Predicate<Version> hasIt =
                version -> version.catalog.queries().stream().anyMatch(each -> each.id() == query.id());
        return versions.stream()
                .dropWhile(hasIt.negate())
                .dropWhile(hasIt)
                .mapToLong(Version::after)
                .findFirst()
                .orElse(Long.MAX_VALUE);
    }

    public int firstFreeQueryId() {
        return allQueries().stream().mapToInt(Catalog.Query::id).max().orElse(-1) + 1;
    }

    public static StoredCatalog read(Store store) {
        return read(store.snapshots()).within(store.journal().lastSequence());
    }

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
        if (format == Format1.NUMBER) {
            return new StoredCatalog(Format1.readCatalog(in), NOT_JOURNALED);
        }
        List<Version> versions = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            versions.add(new Version(in.readLong(), in.readLong(), Catalog.read(in), in.readStrings()));
        }
        return new StoredCatalog(versions, in.readLong());
    }

    /** Replaces the copy at one stroke, and forces it to disk. */
    public void write(Snapshots snapshots) {
        snapshots.write(SERIES, 0, true, stream -> stream.write(toBytes()));
    }

    public byte[] toBytes() {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        StateWriter out = new StateWriter().open(bytes);
        write(out);
        out.flush();
        return bytes.toByteArray();
    }

    /** A former query's first state stays for as long as the journal after it, so that a replay can give its rows. */
    public void deleteUnneededSnapshots(Store from) {
        Snapshots snapshots = from.snapshots();
        for (Catalog.Query query : allQueries()) {
            if (catalog().queries().stream().noneMatch(current -> current.id() == query.id())) {
                String series = QuerySnapshot.series(query.id());
                snapshots.list(series).forEach(sequence -> snapshots.delete(series, sequence));
            }
            if (query.since() > 0 && query.since() + 1 < from.journal().firstSequence()) {
                snapshots.delete(QuerySnapshot.firstSeries(query.id()), query.since());
            }
        }
    }

    public void write(StateWriter out) {
        out.writeLong(QuerySnapshot.FORMAT);
        out.writeLong(versions.size());
        for (Version version : versions) {
            out.writeLong(version.after);
            out.writeLong(version.stamp);
            version.catalog.write(out);
            out.writeStrings(version.changes);
        }
        out.writeLong(record);
    }

    /** The journal record, yet to be stamped. */
    public ByteOutput toRecord() {
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        StateWriter out = new StateWriter().open(body);
        catalog().write(out);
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
