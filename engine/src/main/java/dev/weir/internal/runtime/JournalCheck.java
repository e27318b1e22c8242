package dev.weir.internal.runtime;

import dev.weir.internal.catalog.Catalog;
import dev.weir.internal.checkpoint.QuerySnapshot;
import dev.weir.internal.checkpoint.StoredCatalog;
import dev.weir.internal.failure.Refusal;
import dev.weir.internal.record.RecordCheck;
import dev.weir.internal.record.RecordKind;
import dev.weir.internal.record.StreamChecks;
import dev.weir.internal.time.SourceState;
import dev.weir.journal.JournalException;
import dev.weir.journal.PayloadCheck;
import dev.weir.journal.Snapshots;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the records of a journal that an engine could not take. */
public final class JournalCheck implements PayloadCheck {
    /** After a gap any source may exist, until a snapshot says how many there are. */
    private static final int UNKNOWN = Integer.MAX_VALUE;

    private final Snapshots snapshots;
    private final StoredCatalog catalogs;
    private final Catalog catalog;
    private StreamChecks records;
    private Catalog checkedAgainst;
    private final Map<Long, String> seriesBySequence = new HashMap<>();
    private long expected;
    /** How many sources each stream has, by its id. */
    private final Map<Integer, Integer> sources = new HashMap<>();

    /** Refuses a directory without a sound definition, since no record can be decoded without its schema. */
    public JournalCheck(Snapshots snapshots) {
        this.snapshots = snapshots;
        catalogs = StoredCatalog.read(snapshots);
        catalog = catalogs.catalog();
        checkedAgainst = catalog;
        records = new StreamChecks(catalog.columnsByStream());
        for (Catalog.Query query : catalog.queries()) {
            String series = QuerySnapshot.series(query.id());
            snapshots.list(series).forEach(sequence -> seriesBySequence.put(sequence, series));
        }
    }

    /**
     * Makes a check that does not refuse a directory without a definition. It reports that as a problem at each record, so that the
     * checksums can still be verified.
     */
    public static PayloadCheck reporting(Snapshots snapshots, Consumer<String> problems) {
        try {
            return new JournalCheck(snapshots);
        } catch (Refusal noDefinition) {
            return (sequence, payload, length) -> {
                problems.accept("No record can be decoded: " + noDefinition.getMessage());
                return null;
            };
        }
    }

    @Override
    @SuppressWarnings("ReferenceEquality")
    public @Nullable String flaw(long sequence, byte[] payload, int length) {
        if (catalogs.at(sequence) != checkedAgainst) {
            checkedAgainst = catalogs.at(sequence);
            records = new StreamChecks(checkedAgainst.columnsByStream());
        }
        if (sequence != expected) {
            sources.clear();
            catalog.streams().forEach(stream -> sources.put(stream.id(), sequence == 1 ? 0 : UNKNOWN));
        }
        if (sources.containsValue(UNKNOWN)) {
            sourcesAfter(sequence - 1)
                    .forEach((stream, known) ->
                            catalog.stream(stream).ifPresent(of -> sources.put(of.id(), known.size())));
        }
        try {
            if (records.check(payload, length, stream -> sources.getOrDefault(stream, 0)) == RecordKind.SOURCE) {
                sources.computeIfPresent(
                        StreamChecks.streamOf(payload, length),
                        (stream, count) -> count == UNKNOWN ? count : count + 1);
            }
            expected = sequence + 1;
            return null;
        } catch (RecordCheck.Flaw flaw) {
            return flaw.getMessage();
        }
    }

    private Map<String, List<SourceState>> sourcesAfter(long sequence) {
        String series = seriesBySequence.get(sequence);
        if (series == null) {
            return Map.of();
        }
        try (InputStream stream = snapshots.read(series, sequence)) {
            return QuerySnapshot.summarize(stream).sources();
        } catch (JournalException damagedOrDeleted) {
            // Damage to a snapshot is reported on its own, and a live engine deletes old ones.
            return Map.of();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public long firstToKeep(long firstSequence, long lastSequence) {
        boolean enough = true;
        long earliest = Long.MAX_VALUE;
        for (Catalog.Query query : catalogs.within(lastSequence).catalog().queries()) {
            enough &= canStart(query, firstSequence, lastSequence);
        }
        for (Catalog.Query query : catalog.queries()) {
            earliest = Math.min(earliest, soundSnapshots(query).max().orElse(0));
        }
        return enough || earliest <= lastSequence ? firstSequence : earliest + 1;
    }

    private boolean canStart(Catalog.Query query, long firstSequence, long lastSequence) {
        return (firstSequence == 1 && query.since() == 0)
                || soundSnapshots(query).anyMatch(at -> at >= firstSequence - 1 && at <= lastSequence);
    }

    private LongStream soundSnapshots(Catalog.Query query) {
        return Stream.of(QuerySnapshot.series(query.id()), QuerySnapshot.firstSeries(query.id()))
                .flatMapToLong(series -> snapshots.list(series).stream()
                        .mapToLong(at -> at)
                        .filter(at -> snapshots.isSound(series, at)));
    }

    @Override
    public void requireEnough(long firstSequence, long lastSequence) {
        for (Catalog.Query query : catalogs.within(lastSequence).catalog().queries()) {
            if (!canStart(query, firstSequence, lastSequence)) {
                throw new Refusal("nothing that could start can be salvaged: retention has deleted the records before "
                        + firstSequence + ", the sound ones end at " + lastSequence + ", and query '"
                        + query.name() + "' has no sound snapshot between them; "
                        + "if the directory no longer starts, restore it from a copy, or start a new one");
            }
        }
    }
}
