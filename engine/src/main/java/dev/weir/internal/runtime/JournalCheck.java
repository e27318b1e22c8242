package dev.weir.internal.runtime;

import dev.weir.internal.core.Counters;
import dev.weir.internal.core.Watermarks;
import dev.weir.internal.record.RecordCheck;
import dev.weir.internal.record.RecordKind;
import dev.weir.internal.state.StateReader;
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
import org.jspecify.annotations.Nullable;

/** Finds the records of a journal that an engine could not take. */
public final class JournalCheck implements PayloadCheck {
    /** After a gap any source may exist, until a snapshot says how many there are. */
    private static final int UNKNOWN = Integer.MAX_VALUE;

    private final Snapshots snapshots;
    private final List<String> queries;
    private final RecordCheck records;
    private final Map<Long, String> seriesBySequence = new HashMap<>();
    private long expected;
    private int sources;

    /** Refuses a directory without a sound definition, since no record can be decoded without its schema. */
    public JournalCheck(Snapshots snapshots, int maxScale) {
        this.snapshots = snapshots;
        Definition definition = Definition.read(snapshots);
        queries = definition.queryNames();
        records = new RecordCheck(definition.columns(), maxScale);
        for (int query = 0; query < queries.size(); query++) {
            String series = SnapshotSeries.name(query);
            snapshots.list(series).forEach(sequence -> seriesBySequence.put(sequence, series));
        }
    }

    /** Tells of a lost definition instead, if there is any record that needs it, and lets the checksums be checked. */
    public static PayloadCheck reporting(Snapshots snapshots, int maxScale, Consumer<String> problems) {
        try {
            return new JournalCheck(snapshots, maxScale);
        } catch (Refusal noDefinition) {
            return (sequence, payload, length) -> {
                problems.accept("No record can be decoded: " + noDefinition.getMessage());
                return null;
            };
        }
    }

    @Override
    public @Nullable String flaw(long sequence, byte[] payload, int length) {
        if (sequence != expected) {
            sources = sequence == 1 ? 0 : UNKNOWN;
        }
        if (sources == UNKNOWN) {
            sources = sourcesAfter(sequence - 1);
        }
        try {
            if (records.check(payload, length, sources) == RecordKind.SOURCE && sources != UNKNOWN) {
                sources++;
            }
            expected = sequence + 1;
            return null;
        } catch (RecordCheck.Flaw flaw) {
            return flaw.getMessage();
        }
    }

    private int sourcesAfter(long sequence) {
        String series = seriesBySequence.get(sequence);
        if (series == null) {
            return UNKNOWN;
        }
        try (InputStream stream = snapshots.read(series, sequence)) {
            StateReader in = new StateReader(stream);
            new Counters().read(in);
            return Watermarks.readSources(in).length;
        } catch (JournalException damagedOrDeleted) {
            // Damage to a snapshot is reported on its own, and a live engine deletes old ones.
            return UNKNOWN;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public long firstToKeep(long firstSequence, long lastSequence) {
        boolean enough = true;
        long earliest = Long.MAX_VALUE;
        for (int query = 0; query < queries.size(); query++) {
            enough &= canStart(query, firstSequence, lastSequence);
            earliest = Math.min(earliest, soundSnapshots(query).max().orElse(0));
        }
        return enough || earliest <= lastSequence ? firstSequence : earliest + 1;
    }

    private boolean canStart(int query, long firstSequence, long lastSequence) {
        return firstSequence == 1
                || soundSnapshots(query).anyMatch(at -> at >= firstSequence - 1 && at <= lastSequence);
    }

    private LongStream soundSnapshots(int query) {
        String series = SnapshotSeries.name(query);
        return snapshots.list(series).stream().mapToLong(at -> at).filter(at -> snapshots.isSound(series, at));
    }

    @Override
    public void requireEnough(long firstSequence, long lastSequence) {
        for (int query = 0; query < queries.size(); query++) {
            if (!canStart(query, firstSequence, lastSequence)) {
                throw new Refusal("nothing that could start can be salvaged: retention has deleted the records before "
                        + firstSequence + ", the sound ones end at " + lastSequence + ", and query '"
                        + queries.get(query) + "' has no sound snapshot between them; "
                        + "if the directory no longer starts, restore it from a copy, or start a new one");
            }
        }
    }
}
