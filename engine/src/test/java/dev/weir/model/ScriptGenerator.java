package dev.weir.model;

import static dev.weir.Expressions.eventTime;
import static dev.weir.model.Grid.DAY;

import dev.weir.Expr;
import dev.weir.model.Options.Watermarks;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Draws a stream's options, and a script of events that are mostly in order. */
final class ScriptGenerator {
    private static final long CENTURY = 36_500 * DAY;

    /** Two of them sort one way by code point and the other way in UTF-16. */
    private static final List<String> SYMBOLS =
            List.of("a", "b", "A", "", "a symbol too long for any one word of state", "\uFF5E", "\uD83D\uDE00");

    private static final List<BigDecimal> STRIKES = List.of(
            new BigDecimal("10"),
            new BigDecimal("10.00"),
            new BigDecimal("1E+1"),
            new BigDecimal("-2.5"),
            new BigDecimal("0.0"));

    final Options options;

    private final Dice dice;
    private final Timescale timescale;
    private final long unit;
    /** How many values a key takes: few make long sessions and full windows. */
    private final int variety;

    private final int disorder;
    private final boolean large;
    /** One event in this many moves time on. */
    private final int density;

    private final boolean dirty;
    private long front;
    private long clock;
    private int leaps;
    private long line;

    ScriptGenerator(Dice dice, Timescale timescale, boolean large) {
        this.large = large;
        this.dice = dice;
        this.timescale = timescale;
        unit = timescale.unit();
        variety = large ? dice.pick(2, 30, 300) : dice.pick(1, 2, 2, 3, 7);
        density = large ? dice.pick(3, 20, 200) : 1;
        disorder = dice.pick(0, 3, 8, 8, large ? 300 : 25);
        dirty = dice.oneIn(3);
        front = timescale.origin();
        clock = timescale.live() ? front : 2 * CENTURY;
        options = options();
    }

    private Options options() {
        List<String> sources = List.of("x", "y", "z").subList(0, dice.pick(1, 1, 2, 3));
        Watermarks watermarks =
                dice.oneIn(8) ? Watermarks.EXPLICIT : dice.oneIn(15) ? Watermarks.BATCH : Watermarks.EVENTS;
        Long idle = null;
        if (timescale.live() && dice.oneIn(3)) {
            watermarks = dice.oneIn(3) ? Watermarks.PROCESSING_TIME : Watermarks.CLOCK;
        } else if (timescale.live() && watermarks != Watermarks.BATCH) {
            idle = dice.pick(1, 3, 6, 12) * unit;
        }
        Long maxAhead = dice.oneIn(4) ? null : Long.valueOf(timescale.live() ? dice.pick(2, 20) * unit : Grid.HOUR);
        return new Options(sources, watermarks, dice.pick(0, 0, 1, 3, 10) * unit, idle, maxAhead, clock);
    }

    List<Step> steps() {
        List<String> unended = new ArrayList<>(options.sources());
        List<Step> steps = new ArrayList<>();
        for (int left = large ? 20 : dice.pick(0, 3, 10, 20, 20, 40); left > 0; left--) {
            String source = dice.pick(unended);
            if (dice.oneIn(timescale.live() ? 3 : 8)) {
                steps.add(tick());
            } else if (dice.oneIn(options.watermarks() == Watermarks.EXPLICIT ? 3 : 30) && !options.followsClock()) {
                steps.add(new Step.Watermark(source, front + dice.between(-8, 3) * unit));
            } else if (unended.size() > 1 && dice.oneIn(25)) {
                unended.remove(source);
                steps.add(new Step.End(source));
            } else {
                steps.add(commit(source));
            }
        }
        dice.<String>pickSome(unended.size(), unended).forEach(source -> steps.add(new Step.End(source)));
        return steps;
    }

    private Step tick() {
        clock += dice.pick(1, 1, 2, 3, 5, 12) * Timescale.TICK;
        if (timescale.live()) {
            front = clock;
        }
        return new Step.Tick(clock);
    }

    private Step commit(String source) {
        List<Input> events = new ArrayList<>();
        for (int left = large ? dice.pick(1, 10, 70, 200) : dice.pick(1, 1, 2, 3, 6); left > 0; left--) {
            events.add(event());
        }
        return new Step.Commit(source, events);
    }

    private Input event() {
        Input event = new Input(++line, time(), values(), null, false);
        if (!dirty || !dice.oneIn(5)) {
            return event;
        }
        Expr field = dice.pick(Fields.SCHEMA.fields());
        return switch (dice.between(1, 7)) {
            case 1 -> new Input(line, dice.oneIn(2) ? null : event.time(), Map.of(), null, true);
            case 2 -> event.at(null);
            case 3 -> new Input(line, null, event.values(), eventTime(), false);
            case 4 -> options.maxAhead() == null ? event : event.at(clock + options.maxAhead() + 1);
            default -> new Input(line, event.time(), event.with(field, null).values(), field, false);
        };
    }

    private long time() {
        if (timescale.live()) {
            return front + (dice.oneIn(6) ? dice.between(0, 4) : -dice.between(0, disorder)) * unit;
        }
        if (dice.oneIn(density)) {
            front += dice.pick(0, 0, 1, 1, 1, 2, 3, dice.oneIn(4) ? 25 : 5) * unit;
        }
        if (timescale.allowsLeaps() && leaps < 2 && dice.oneIn(100 * density)) {
            leaps++;
            front += CENTURY / 2;
        }
        if (timescale.allowsLeaps() && dice.oneIn(100)) {
            return front - CENTURY;
        }
        long behind = dice.oneIn(3) ? dice.between(0, disorder) * unit : 0;
        return front - behind + (dice.oneIn(10) ? dice.between(-1, 1) : 0);
    }

    private Map<Expr, Object> values() {
        Map<Expr, Object> values = new LinkedHashMap<>();
        values.put(Fields.SYMBOL, few(SYMBOLS));
        values.put(Fields.VENUE, few(List.of(0L, -1L, Long.MIN_VALUE, Long.MAX_VALUE)));
        values.put(Fields.STRIKE, variety > 2 ? few(STRIKES) : dice.pick(STRIKES.subList(0, 3)));
        values.put(Fields.RATIO, few(List.of(0.0, 0.1, -0.0, -1e300)));
        values.put(Fields.BUY, !dice.oneIn(3));
        values.put(
                Fields.EXPIRY,
                few(List.of(Instant.EPOCH, Instant.EPOCH.minusNanos(1), Instant.ofEpochSecond(1L << 31))));
        values.put(Fields.ID, "id" + dice.between(0, 3 * variety));
        values.put(Fields.PRICE, price());
        values.put(Fields.SIZE, (long) dice.between(-1, 5));
        values.put(Fields.LOAD, dice.between(-8, 40) / 8.0);
        if (large) {
            values.put(Fields.SYMBOL, "s" + dice.between(1, variety));
            values.put(Fields.VENUE, (long) dice.between(1, variety) << 40);
            values.put(Fields.STRIKE, BigDecimal.valueOf(dice.between(1, variety), dice.between(0, 1)));
        }
        values.values().removeIf(value -> dice.oneIn(12));
        return values;
    }

    private BigDecimal price() {
        long mantissa = dice.oneIn(40) ? Long.MAX_VALUE - dice.between(0, 9) : dice.between(-50, 500);
        return BigDecimal.valueOf(mantissa, mantissa > 500 ? 16 : dice.pick(0, 1, 2, 2, 2, 5));
    }

    private Object few(List<?> choices) {
        return dice.pick(choices.subList(0, Math.min(variety, choices.size())));
    }
}
