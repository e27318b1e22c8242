package dev.weir.model;

import static dev.weir.Expressions.eventTime;
import static dev.weir.model.ModelWatermark.MINUS_INFINITY;

import dev.weir.Query.Mode;
import dev.weir.Reject.Reason;
import dev.weir.Row.Change;
import dev.weir.model.ModelTable.Entered;
import dev.weir.model.Options.Watermarks;
import dev.weir.model.Result.Place;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;

/** What docs/time.md and docs/queries.md say that a scenario gives, by brute force. It shares no code with the engine. */
final class Model {
    /** The rows of each event, tick and so on that gave any; in complete mode, each table. */
    final List<List<Result>> moments = new ArrayList<>();

    final List<Outcome.Rejected> rejects = new ArrayList<>();

    private final Shape shape;
    private final Options options;
    private final ModelWatermark watermark;
    private final ModelTable table;
    private final List<Result> pending = new ArrayList<>();
    private final Map<List<Object>, Input> firstArrivals = new HashMap<>();
    private final Long trigger;
    private long lastFiring;
    private long greatestTime = MINUS_INFINITY;
    private long events;
    private long counted;
    private long partlyLate;
    private long duplicates;

    Model(Scenario scenario) {
        shape = scenario.shape;
        options = scenario.options;
        watermark = new ModelWatermark(options);
        table = shape.isAggregated() ? new ModelTable(shape, pending::add) : null;
        trigger = shape.triggerInEffect();
        lastFiring = options.startClock();
        endMoment(false);
        scenario.steps().forEach(this::play);
    }

    Outcome.Counts counts() {
        long late = count(Reason.LATE);
        return new Outcome.Counts(
                events,
                late,
                partlyLate,
                duplicates,
                count(Reason.FUTURE),
                rejects.size() - late,
                moments.stream().mapToLong(List::size).sum(),
                table == null ? 0 : table.windowsClosed,
                watermark.value() == MINUS_INFINITY ? OptionalLong.empty() : OptionalLong.of(watermark.value()));
    }

    private long count(Reason reason) {
        return rejects.stream().filter(reject -> reject.reason() == reason).count();
    }

    /** What a lookup finds now, or null. */
    Result current(List<Object> key) {
        return table.current(key, watermark.value());
    }

    void play(Step step) {
        if (step instanceof Step.Commit commit) {
            watermark.heard(commit.source());
            commit.events().forEach(event -> read(commit.source(), event));
        } else if (step instanceof Step.Watermark explicit) {
            watermark.heard(explicit.source());
            watermark.raise(explicit.source(), explicit.time());
            endMoment(false);
        } else if (step instanceof Step.Tick tick) {
            watermark.tick(tick.now());
            endMoment(intervalHasPassed());
        } else if (step instanceof Step.End end) {
            watermark.end(end.source());
            endMoment(false);
        }
    }

    /** An interval trigger is due at the start plus each multiple of its interval. */
    private boolean intervalHasPassed() {
        if (trigger == null || trigger == Shape.EVERY_EVENT || watermark.now() < lastFiring + trigger) {
            return false;
        }
        lastFiring += (watermark.now() - lastFiring) / trigger * trigger;
        return true;
    }

    private void read(String source, Input sent) {
        Input event = options.watermarks() == Watermarks.PROCESSING_TIME
                ? new Input(
                        sent.line(),
                        watermark.now(),
                        sent.values(),
                        eventTime().equals(sent.bad()) ? null : sent.bad(),
                        sent.malformed())
                : sent;
        events++;
        long countedBefore = counted;
        Reason reason = judge(event);
        if (reason != null) {
            rejects.add(new Outcome.Rejected(reason, source, event.line()));
        }
        if (event.time() != null && reason != Reason.MALFORMED && reason != Reason.FUTURE) {
            greatestTime = Math.max(greatestTime, event.time());
            watermark.saw(source, event.time());
        }
        endMoment(counted > countedBefore && trigger != null && trigger == Shape.EVERY_EVENT);
    }

    /** Takes the event as far as it gets, and returns why it is rejected, or null. */
    private Reason judge(Input event) {
        if (event.malformed()) {
            return Reason.MALFORMED;
        }
        if (event.time() != null && options.maxAhead() != null && event.time() > watermark.now() + options.maxAhead()) {
            return Reason.FUTURE;
        }
        if (shape.where != null && shape.where.failsOn(event)) {
            return Reason.BAD_VALUE;
        }
        if (shape.where != null && !shape.where.holdsFor(event)) {
            return null;
        }
        if (event.time() == null && shape.needs(eventTime(), event)) {
            return eventTime().equals(event.bad()) ? Reason.BAD_VALUE : Reason.NO_TIME;
        }
        if (event.bad() != null && shape.needs(event.bad(), event)) {
            return Reason.BAD_VALUE;
        }
        if (shape.dedupsByTime() && event.time() + shape.lateness < watermark.value()) {
            return Reason.LATE;
        }
        if (isDuplicate(event)) {
            duplicates++;
            return null;
        }
        return take(event);
    }

    private boolean isDuplicate(Input event) {
        if (shape.dedup.isEmpty()) {
            return false;
        }
        if (shape.dedupWithinWatermark) {
            firstArrivals
                    .values()
                    .removeIf(first -> watermark.value() > first.time() + options.delay() + shape.lateness);
        }
        return firstArrivals.putIfAbsent(Term.identity(shape.dedup, event), event) != null;
    }

    private Reason take(Input event) {
        if (table == null) {
            List<Object> values =
                    shape.mapped.stream().map(term -> term.on(event)).toList();
            pending.add(new Result(Change.CLOSED, Place.withoutWindow(List.of()), values));
            return null;
        }
        Entered entered = table.add(event);
        counted += entered == Entered.NONE ? 0 : 1;
        partlyLate += entered == Entered.SOME ? 1 : 0;
        return entered == Entered.NONE ? Reason.LATE : null;
    }

    private void endMoment(boolean triggerFires) {
        if (table != null && watermark.hasEnded()) {
            table.endOfInput(greatestTime);
        } else if (table != null) {
            table.advanceTo(watermark.value());
        }
        if (shape.mode == Mode.COMPLETE && (triggerFires || watermark.hasEnded())) {
            moments.add(table.wholeTable(watermark.hasEnded() ? Change.CLOSED : Change.OPEN));
        } else if (triggerFires) {
            table.giveOpenRows();
        }
        if (!pending.isEmpty()) {
            moments.add(List.copyOf(pending));
            pending.clear();
        }
    }
}
