package dev.weir.internal.replication;

import dev.weir.internal.value.ByteInput;
import dev.weir.internal.value.ByteOutput;
import dev.weir.journal.Snapshots;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.random.RandomGenerator;

/**
 * The history of the primaries that have written a journal. Each start of a primary begins a <i>reign</i> with a random id. Two journals that have the same reign at
 * a record are the same up to that record.
 *
 * @param origin random, and shared by all copies of one state directory
 * @param term how many promotions there have been, plus 1
 * @param wholeAt the primary's last record when this copy was begun. The copy must not be promoted until it has that record
 * @param reigns oldest first
 */
public record Terms(long origin, long term, boolean isStandby, long wholeAt, List<Reign> reigns) {
    /** One run of a primary, which wrote the records from {@code after + 1} until the next reign began. */
    record Reign(long id, long after) {}

    private static final String SERIES = "terms";
    private static final int MOST_REIGNS = 1000;

    /** Returns the terms of a directory that is replicated for the first time. */
    public static Terms first(RandomGenerator random) {
        return new Terms(random.nextLong(), 1, false, 0, List.of(new Reign(random.nextLong(), 0)));
    }

    /** Empty if the directory has never been replicated. */
    public static Optional<Terms> find(Snapshots snapshots) {
        if (snapshots.list(SERIES).isEmpty()) {
            return Optional.empty();
        }
        try (InputStream in = snapshots.read(SERIES, 0)) {
            return Optional.of(read(new ByteInput().open(in.readAllBytes(), 0)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static Terms read(ByteInput in) {
        long origin = in.getWord();
        long term = in.getVarint();
        boolean isStandby = in.getByte() == 1;
        long wholeAt = in.getVarint();
        List<Reign> reigns = new ArrayList<>();
        for (int left = in.getCount(); left > 0; left--) {
            reigns.add(new Reign(in.getWord(), in.getVarint()));
        }
        return new Terms(origin, term, isStandby, wholeAt, reigns);
    }

    void write(ByteOutput out) {
        out.putWord(origin);
        out.putVarint(term);
        out.putByte(isStandby ? 1 : 0);
        out.putVarint(wholeAt);
        out.putVarint(reigns.size());
        for (Reign reign : reigns) {
            out.putWord(reign.id);
            out.putVarint(reign.after);
        }
    }

    public void store(Snapshots snapshots) {
        ByteOutput bytes = new ByteOutput();
        write(bytes);
        snapshots.write(SERIES, 0, true, out -> out.write(bytes.bytes, 0, bytes.length));
    }

    /** Begins a new reign after the primary's last record. Later reigns are dropped, since a power cut has taken their records. */
    public Terms withReignAfter(long last, RandomGenerator random) {
        List<Reign> kept = new ArrayList<>(
                reigns.stream().filter(reign -> reign.after < last).toList());
        kept.add(new Reign(random.nextLong(), last));
        return new Terms(origin, term, false, 0, kept.subList(Math.max(0, kept.size() - MOST_REIGNS), kept.size()));
    }

    Terms ofStandby(long isWholeAt) {
        return new Terms(origin, term, true, isWholeAt, reigns);
    }

    Terms promoted() {
        return new Terms(origin, term + 1, false, 0, reigns);
    }

    /** Whether both journals are known to be the same up to a record that both have. */
    boolean agreesAt(long sequence, Terms other) {
        return reignAt(sequence).isPresent() && reignAt(sequence).equals(other.reignAt(sequence));
    }

    private Optional<Reign> reignAt(long sequence) {
        return reigns.stream().filter(reign -> reign.after < sequence).reduce((older, newer) -> newer);
    }
}
