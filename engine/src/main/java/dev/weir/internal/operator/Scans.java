package dev.weir.internal.operator;

import dev.weir.internal.plan.QueryPlan;
import dev.weir.internal.plan.StreamPlan;
import dev.weir.internal.record.RecordKind;
import dev.weir.internal.state.StateReader;
import dev.weir.internal.state.StateWriter;
import dev.weir.internal.time.Watermarks;
import dev.weir.internal.value.Times;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** A query's scans of all the engine's streams, which one journal feeds. Time passes for them all with every record. */
public final class Scans {
    private static final int NO_STREAM = RecordKind.ALL_SOURCES;

    private final Scan[] all;
    private final Scan[] read;
    private final boolean stepwise;
    private boolean anyIdles;

    private final Counters uncounted = new Counters();
    private int lastBatchSize;

    /** If {@code stepwise}, each event passes through the whole query before the next one starts. */
    public Scans(List<StreamPlan> streams, Set<String> readStreams, boolean stepwise) {
        this.stepwise = stepwise;
        all = streams.stream().map(Scan::new).toArray(Scan[]::new);
        read = readStreams.stream().map(this::of).toArray(Scan[]::new);
        setRules(UnaryOperator.identity());
    }

    /** Gives each stream the rules for time that hold from the next record on. */
    public void setRules(UnaryOperator<StreamPlan> rules) {
        for (Scan scan : all) {
            scan.stream = rules.apply(scan.stream);
            scan.watermarks.setRules(scan.stream);
        }
        anyIdles = all.length > 1 && Stream.of(all).anyMatch(scan -> scan.stream.idleNanos() != QueryPlan.OFF);
    }

    /** A stream that was added after the snapshot copies its uptime and clock from one that was in it. */
    public void shareClock() {
        Stream.of(all)
                .map(scan -> scan.watermarks)
                .filter(time -> !time.isNew())
                .max(Comparator.comparingLong(Watermarks::uptime))
                .ifPresent(known -> Stream.of(all)
                        .filter(scan -> scan.watermarks.isNew())
                        .forEach(scan -> scan.watermarks.copyClock(known)));
    }

    /** Writes each stream's time, and allocates nothing. */
    public void writeTimes(StateWriter out) {
        out.writeLong(all.length);
        for (Scan scan : all) {
            out.writeLong(scan.stream.id());
            scan.watermarks.write(out);
        }
        out.flush();
    }

    /** Reads what other scans wrote, which may have had other streams. */
    public void readTimes(StateReader in) {
        for (int left = in.readInt(); left > 0; left--) {
            int id = in.readInt();
            Stream.of(all)
                    .filter(scan -> scan.stream.id() == id)
                    .findFirst()
                    .map(scan -> scan.watermarks)
                    .orElseGet(() -> new Watermarks(all[0].stream))
                    .read(in);
        }
        shareClock();
    }

    /** The greatest time of any event so far, in the streams that the query reads. */
    public long greatestTime() {
        return Stream.of(read)
                .mapToLong(scan -> scan.watermarks.greatestTime())
                .max()
                .orElse(Times.MINUS_INFINITY);
    }

    /** The least watermark of those streams. */
    public long watermark() {
        long least = read.length == 0 ? Times.MINUS_INFINITY : Times.PLUS_INFINITY;
        for (Scan scan : read) {
            least = Math.min(least, scan.watermarks.watermark());
        }
        return least;
    }

    public Scan of(String stream) {
        return Stream.of(all)
                .filter(scan -> scan.stream.name().equals(stream))
                .findFirst()
                .orElseThrow();
    }

    public List<Scan> all() {
        return List.of(all);
    }

    /** The scans of the streams that the query reads, without its lookup tables. */
    public List<Scan> read() {
        return List.of(read);
    }

    /** Plays a record. The trigger fires whenever the uptime passes a multiple of its interval. */
    public void play(byte[] record, Operator outermost, long triggerNanos, Counters counters) {
        boolean triggers = false;
        for (Scan scan : all) {
            scan.record.readHeader(record);
            if (!scan.watermarks.hasEnded()) {
                long before = scan.watermarks.uptime();
                scan.watermarks.passTime(scan.record);
                triggers |= triggerNanos > 0 && scan.watermarks.uptime() / triggerNanos > before / triggerNanos;
            }
        }
        boolean following = tell();
        if (triggers && !haveEnded()) {
            outermost.trigger();
        }
        lastBatchSize = 0;
        for (Scan scan : all) {
            int stream = scan.record.stream;
            if ((stream == scan.stream.id() || stream == NO_STREAM) && !scan.watermarks.hasEnded()) {
                play(scan, following, counters);
            }
        }
    }

    /** Plays a record to scans that feed no operator, for the sake of their watermarks and sources. */
    public void passTime(byte[] record) {
        play(record, Nowhere.INSTANCE, QueryPlan.OFF, uncounted);
    }

    private void play(Scan scan, boolean anyFollows, Counters counters) {
        scan.open();
        tell();
        int events = scan.record.count;
        lastBatchSize = events;
        for (Scan each : read) {
            counters.events += each.equals(scan) ? events : 0;
        }
        // An idle stream's watermark follows each event of another, so two sides of a join then move at once.
        if (stepwise || scan.hasSeveralReaders() || (anyFollows && read.length > 1)) {
            for (int event = 0; event < events; event++) {
                scan.playOne(event);
                tell();
            }
        } else if (events > 0) {
            scan.playAll();
            tell();
        }
        if (scan.watermarks.hasEnded()) {
            scan.end(scan.watermarks.greatestTime());
        }
    }

    /** Passes on the watermarks that have moved. Returns whether any stream is idle, and so follows the others. */
    private boolean tell() {
        boolean following = anyIdles && raiseIdleStreams();
        for (Scan scan : all) {
            scan.tell();
        }
        return following;
    }

    /**
     * Raises each wholly idle stream to the least watermark of the active streams, or to the greatest watermark of all
     * if none is active. Returns whether any stream is wholly idle.
     */
    private boolean raiseIdleStreams() {
        long leastActive = Times.PLUS_INFINITY;
        long greatest = Times.MINUS_INFINITY;
        for (Scan scan : all) {
            Watermarks time = scan.watermarks;
            greatest = Math.max(greatest, time.watermark());
            if (!scan.stream.isTable() && !time.hasEnded() && !time.isWhollyIdle()) {
                leastActive = Math.min(leastActive, time.watermark());
            }
        }
        boolean any = false;
        for (Scan scan : all) {
            if (scan.watermarks.isWhollyIdle()) {
                scan.watermarks.raise(leastActive == Times.PLUS_INFINITY ? greatest : leastActive);
                any = true;
            }
        }
        return any;
    }

    /** Tells restored operators where time stands. They have seen all that before, so they give no row. */
    public void resume() {
        shareClock();
        for (Scan scan : all) {
            scan.tell();
        }
        for (Scan scan : all) {
            // The last step would give its final rows again if it were told of the end of all input.
            if (scan.watermarks.hasEnded() && !haveEnded()) {
                scan.end(scan.watermarks.greatestTime());
            }
        }
    }

    /** Whether every stream that the query reads has ended. */
    public boolean haveEnded() {
        for (Scan scan : read) {
            if (!scan.watermarks.hasEnded()) {
                return false;
            }
        }
        return true;
    }

    /** How many events the last record held. */
    public int lastBatchSize() {
        return lastBatchSize;
    }
}
