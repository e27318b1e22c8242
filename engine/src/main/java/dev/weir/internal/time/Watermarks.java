package dev.weir.internal.time;

import dev.weir.internal.plan.QueryPlan;
import dev.weir.internal.plan.StreamPlan;
import dev.weir.internal.plan.StreamPlan.Driver;
import dev.weir.internal.record.RecordKind;
import dev.weir.internal.record.RecordView;
import dev.weir.internal.state.Section;
import dev.weir.internal.state.StateReader;
import dev.weir.internal.state.StateWriter;
import dev.weir.internal.value.Times;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.LongUnaryOperator;
import java.util.stream.Stream;

/** The stream's sources and its watermark, from the records' events and stamps. */
public final class Watermarks implements Section {
    /** Only the end of input takes the watermark further. */
    private static final long HIGHEST = Times.PLUS_INFINITY - 1;

    private static final long NOT_DRIFTING = -1;

    private final LongUnaryOperator afterEventAt = this::after;
    /** Replaced and never changed, so that other threads can read it. */
    private volatile SourceState[] sources = new SourceState[0];

    private StreamPlan plan;
    private long watermark = Times.MINUS_INFINITY;
    private long greatestTime = Times.MINUS_INFINITY;
    private boolean ended;

    private long lastStamp = Times.MINUS_INFINITY;
    private long greatestStamp = Times.MINUS_INFINITY;
    /** How long the engine has run: the sum of the clock's advances between records, except across a restart. */
    private long uptime;
    /** While all sources are idle, the uptime at which the watermark last kept pace with the clock. */
    private long driftedAt = NOT_DRIFTING;

    private SourceState sender = new SourceState("");
    /** The least watermark of the other sources that count. */
    private long ceiling;

    public Watermarks(StreamPlan plan) {
        this.plan = plan;
    }

    /** Goes on under other rules. The watermark never moves back. */
    public void setRules(StreamPlan rules) {
        plan = rules;
        for (SourceState source : sources) {
            source.idle &= source.retired || rules.idleNanos() != QueryPlan.OFF;
        }
    }

    /** Whether it has had no record, and no snapshot had it. */
    public boolean isNew() {
        return lastStamp == Times.MINUS_INFINITY;
    }

    /** Takes over the time that passed before its stream was added. */
    public void copyClock(Watermarks other) {
        lastStamp = other.lastStamp;
        greatestStamp = other.greatestStamp;
        uptime = other.uptime;
    }

    public long watermark() {
        return watermark;
    }

    public List<SourceState> sources() {
        return List.of(sources);
    }

    /** The source with the least watermark of those that count, where sources decide the watermark. */
    public Optional<String> slowestSource() {
        return sources().stream()
                .filter(source -> followsSources() && !source.idle && !source.ended && !source.retired)
                .min(Comparator.comparingLong((SourceState source) -> source.watermark))
                .map(source -> source.name);
    }

    public boolean hasEnded() {
        return ended;
    }

    /** Whether the sources decide the watermark, and not the clock or only the end of input. */
    public boolean followsSources() {
        return plan.driver() == Driver.EVENTS || plan.driver() == Driver.EXPLICIT;
    }

    public SourceState sender() {
        return sender;
    }

    public long greatestTime() {
        return greatestTime;
    }

    public long uptime() {
        return uptime;
    }

    /** The latest reading of the clock so far, so that processing time never goes back. */
    public long processingTime() {
        return greatestStamp;
    }

    /** Lets the time up to a record's stamp pass. */
    public void passTime(RecordView record) {
        if (record.kind != RecordKind.START && record.kind != RecordKind.CATALOG && lastStamp != Times.MINUS_INFINITY) {
            uptime = Times.plus(uptime, Math.max(0, Times.minus(record.stamp, lastStamp)));
        }
        lastStamp = record.stamp;
        greatestStamp = Math.max(greatestStamp, record.stamp);
        if (plan.driver() == Driver.CLOCK) {
            raise(Times.minus(record.stamp, plan.delayNanos()));
        } else if (plan.idleNanos() != QueryPlan.OFF) {
            for (SourceState source : sources) {
                source.idle |= !source.ended && uptime - source.heardAt >= plan.idleNanos();
            }
            follow(false);
        }
    }

    /** Applies a record. Its events' times move the watermark later, in {@link #passEvents}. */
    public void apply(RecordView record) {
        switch (record.kind) {
            case START, CATALOG, TICK, REPLACEMENT -> {}
            case SOURCE -> add(new SourceState(record.text()));
            case CONTEXT -> {
                sources[record.source].context = record.text();
                sources[record.source].hasPosition = false;
            }
            case EVENTS -> {
                hear(record.source);
                sender.events += record.count;
                if (record.hasPosition()) {
                    sender.hasPosition = true;
                    System.arraycopy(record.position, 0, sender.position, 0, sender.position.length);
                }
            }
            case WATERMARK -> {
                hear(record.source);
                sender.watermark = Math.max(sender.watermark, record.number());
                follow(true);
            }
            case END -> end(record.source);
            case RETIREMENT -> retire(sources[record.source], record.number() != 0);
        }
    }

    private void add(SourceState source) {
        source.heardAt = uptime;
        driftedAt = NOT_DRIFTING;
        SourceState[] more = Arrays.copyOf(sources, sources.length + 1);
        more[sources.length] = source;
        sources = more;
    }

    private void hear(int index) {
        SourceState[] all = sources;
        sender = all[index];
        sender.heardAt = uptime;
        sender.idle = false;
        driftedAt = NOT_DRIFTING;
        ceiling = Times.PLUS_INFINITY;
        for (int other = 0; other < all.length; other++) {
            if (other != index && all[other].counts()) {
                ceiling = Math.min(ceiling, all[other].watermark);
            }
        }
    }

    private void end(int index) {
        for (int i = 0; i < sources.length; i++) {
            sources[i].ended |= i == index || index == RecordKind.ALL_SOURCES;
        }
        ended = haveAllGone();
        follow(true);
    }

    private void retire(SourceState source, boolean retired) {
        source.retired = retired;
        source.idle = retired;
        source.heardAt = uptime;
        driftedAt = retired ? driftedAt : NOT_DRIFTING;
        ended = haveAllGone() && Stream.of(sources).anyMatch(each -> each.ended);
        follow(true);
    }

    private boolean haveAllGone() {
        return Stream.of(sources).allMatch(source -> source.ended || source.retired);
    }

    /** Lays out how the events of the current record will move the watermark. Their greatest time is given. */
    public void track(long[] times, int count, long greatest, WatermarkTrack into) {
        into.follow(times, count, watermark, after(greatest), afterEventAt);
    }

    /** Where an event of the current record would take the watermark. Minus infinity stands for no event. */
    private long after(long time) {
        if (plan.driver() != Driver.EVENTS || time == Times.MINUS_INFINITY) {
            return watermark;
        }
        long own = Math.max(sender.watermark, Times.minus(time, plan.delayNanos()));
        return Math.max(watermark, Math.min(HIGHEST, Math.min(ceiling, own)));
    }

    /** Moves the watermark past the events of the current record, whose greatest time is given. */
    public void passEvents(long greatest) {
        watermark = after(greatest);
        greatestTime = Math.max(greatestTime, greatest);
        sender.greatestTime = Math.max(sender.greatestTime, greatest);
        if (plan.driver() == Driver.EVENTS) {
            sender.watermark = Math.max(sender.watermark, Times.minus(greatest, plan.delayNanos()));
        }
    }

    /**
     * Recomputes the watermark from the sources. If all are idle, it drifts with the clock: from this record if
     * {@code now}, and otherwise from the moment when the last of them timed out.
     */
    private void follow(boolean now) {
        if (ended || !followsSources()) {
            return;
        }
        boolean anyCounts = false;
        boolean anyIdle = false;
        long least = Times.PLUS_INFINITY;
        long greatestIdle = Times.MINUS_INFINITY;
        long lastHeard = 0;
        for (SourceState source : sources) {
            if (source.counts()) {
                anyCounts = true;
                least = Math.min(least, source.watermark);
            } else if (!source.ended && !source.retired) {
                anyIdle = true;
                greatestIdle = Math.max(greatestIdle, source.watermark);
                lastHeard = Math.max(lastHeard, source.heardAt);
            }
        }
        if (anyCounts) {
            raise(least);
        } else if (anyIdle) {
            drift(greatestIdle, now ? uptime : lastHeard + plan.idleNanos());
        }
    }

    private void drift(long from, long allIdleAt) {
        if (driftedAt == NOT_DRIFTING) {
            raise(from);
            driftedAt = allIdleAt;
        }
        if (watermark != Times.MINUS_INFINITY) {
            raise(Times.plus(watermark, uptime - driftedAt));
        }
        driftedAt = uptime;
    }

    /** Whether it has an idle timeout, and no source that counts. */
    public boolean isWhollyIdle() {
        if (plan.idleNanos() == QueryPlan.OFF || !followsSources() || ended) {
            return false;
        }
        for (SourceState source : sources) {
            if (source.counts()) {
                return false;
            }
        }
        return sources.length > 0 || uptime >= plan.idleNanos();
    }

    public void raise(long to) {
        watermark = Math.max(watermark, Math.min(to, HIGHEST));
    }

    @Override
    public String layout() {
        return "time";
    }

    @Override
    public void write(StateWriter out) {
        out.writeLong(sources.length);
        for (SourceState source : sources) {
            source.write(out);
        }
        out.writeLong(watermark);
        out.writeLong(greatestTime);
        out.writeLong(lastStamp);
        out.writeLong(greatestStamp);
        out.writeLong(uptime);
        out.writeLong(driftedAt);
        out.writeBoolean(ended);
    }

    /** The sources come first in the section, so that they can be read alone. */
    public static SourceState[] readSources(StateReader in) {
        SourceState[] all = new SourceState[in.readInt()];
        for (int i = 0; i < all.length; i++) {
            all[i] = SourceState.read(in);
        }
        return all;
    }

    @Override
    public void read(StateReader in) {
        sources = readSources(in);
        watermark = in.readLong();
        greatestTime = in.readLong();
        lastStamp = in.readLong();
        greatestStamp = in.readLong();
        uptime = in.readLong();
        driftedAt = in.readLong();
        ended = in.readBoolean();
    }
}
