package dev.weir.cli.internal.run;

import dev.weir.EventStream;
import dev.weir.Query;
import dev.weir.Weir;
import dev.weir.cli.internal.Failure;
import dev.weir.cli.internal.Parsers;
import dev.weir.sql.Sql;
import dev.weir.sql.SqlInput;
import dev.weir.sql.SqlOptions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that, with the SQL and the input, decide a result. A state directory keeps them. */
public final class QueryOptions {
    static final String EVERY_EVENT = "event";
    static final String AT_END = "end";

    /** The options that move the watermark by the clock, which a batch cannot have. */
    static final List<String> BY_THE_CLOCK = List.of("--idle", "--watermark");

    /** The options that a stream can have a value of its own for, and a lookup table cannot. */
    static final List<String> OF_STREAMS =
            List.of("--delay", "--idle", "--time", "--dedup", "--dedup-within-watermark");

    static final String DEFAULT_TRIGGERS_AT_END = "--default-triggers-at-end";

    private static final String OFF = "off";
    private static final Duration DEFAULT_MAX_AHEAD = Duration.ofHours(1);

    enum Watermark {
        EVENT,
        CLOCK
    }

    @Option(
            names = "--delay",
            paramLabel = "[NAME=]D",
            description = "How long windows and joins wait for events out of order. Default: 0.")
    List<String> delay = new ArrayList<>();

    @Option(
            names = "--allowed-lateness",
            paramLabel = "D",
            description = "How long late events still revise a closed window. Default: 0.")
    Duration allowedLateness = Duration.ZERO;

    @Option(names = "--batch", description = "Close no window before the end of input, so that nothing is late.")
    boolean batch;

    @Option(names = "--mode", paramLabel = "MODE", description = "append, update or complete. Default: by the query.")
    Query.@Nullable Mode mode;

    @Option(
            names = "--trigger",
            paramLabel = "event|D|end",
            description = "When open windows give rows: after each event, by the clock, or only at the end.")
    @Nullable
    String trigger;

    @Option(
            names = "--dedup",
            paramLabel = "[NAME=]COL,...",
            description = "Keep only the first event with these values.")
    List<String> dedup = new ArrayList<>();

    @Option(
            names = "--dedup-within-watermark",
            paramLabel = "[NAME=]COL,...",
            description = "The same, but forget an event once the watermark is a delay past it.")
    List<String> dedupWithinWatermark = new ArrayList<>();

    @Option(names = "--time", paramLabel = "[NAME=]COL", description = "The event time, where no window names it.")
    List<String> time = new ArrayList<>();

    @Option(
            names = "--idle",
            paramLabel = "[NAME=]D",
            description = "A source silent for this long stops holding the watermark.")
    List<String> idle = new ArrayList<>();

    @Option(
            names = "--watermark",
            paramLabel = "event|clock",
            description = "What the watermark follows. Default: event.")
    Watermark watermark = Watermark.EVENT;

    @Option(
            names = "--max-ahead",
            paramLabel = "D|off",
            description = "Reject an event further than this past the clock. Default: 1h; 1m for listen: and mqtt:.")
    @Nullable
    String maxAhead;

    @Option(names = "--fill", paramLabel = "D", description = "Give a key rows for empty windows too, for this long.")
    @Nullable
    Duration fill;

    @Option(
            names = "--forget-after",
            paramLabel = "D",
            description = "Forget a key that is silent for longer than this, in OVER, bars and as-of joins.")
    @Nullable
    Duration forgetAfter;

    /**
     * Stored for a script of several queries in place of {@code --trigger end}, which would apply to all of them. This
     * applies only to those that would otherwise have the default trigger.
     */
    @Option(names = DEFAULT_TRIGGERS_AT_END, hidden = true)
    boolean defaultTriggersAtEnd;

    @Mixin
    ReadOptions reading = new ReadOptions();

    public ReadOptions reading() {
        return reading;
    }

    /** Declares the streams that a NAME=VALUE option can name, and then checks the options' values. */
    public void declare(Set<String> streamNames) {
        reading.streamNames = streamNames;
        settings();
    }

    Set<String> streamNames() {
        return reading.streamNames;
    }

    PerStream delay() {
        return reading.values("--delay", delay);
    }

    PerStream idle() {
        return reading.values("--idle", idle);
    }

    private PerStream time() {
        return reading.values("--time", time);
    }

    private PerStream dedup() {
        return reading.values("--dedup", dedup);
    }

    private PerStream dedupWithinWatermark() {
        return reading.values("--dedup-within-watermark", dedupWithinWatermark);
    }

    /** The columns of a stream that the query and these options may name. */
    public List<String> mentioned(Sql sql, String stream) {
        List<String> names = new ArrayList<>(sql.columnNames());
        names.addAll(names(dedup().of(stream)));
        names.addAll(names(dedupWithinWatermark().of(stream)));
        Optional.ofNullable(time().of(stream)).ifPresent(names::add);
        return names;
    }

    private static List<String> names(@Nullable String commaSeparated) {
        return commaSeparated == null ? List.of() : ReadOptions.names(commaSeparated);
    }

    SqlOptions forSql() {
        SqlOptions options = new SqlOptions()
                .zone(reading.zone())
                .dedup(names(dedup().common()))
                .dedupWithinWatermark(names(dedupWithinWatermark().common()))
                .configure(this::configure);
        Optional.ofNullable(time().common()).ifPresent(options::timeColumn);
        Optional.ofNullable(forgetAfter).ifPresent(options::forgetAfter);
        return options;
    }

    /** Adds a stream's own values. Its own dedup, of either kind, replaces the common one. */
    SqlInput forSql(String stream, SqlInput input) {
        String column = time().own(stream);
        String always = dedup().own(stream);
        String within = dedupWithinWatermark().own(stream);
        SqlInput timed = column == null ? input : input.timeColumn(column);
        return always == null && within == null
                ? timed
                : timed.dedup(names(always)).dedupWithinWatermark(names(within));
    }

    /** Replaces the default trigger, which fires once a second, by one that fires at the end of input. */
    public void moveDefaultTriggersToEnd(int queries) {
        if (queries == 1) {
            trigger = AT_END;
        } else {
            defaultTriggersAtEnd = true;
        }
    }

    /** If the stored command had moved its default triggers to the end of input, does the same here. */
    void keepDefaultTriggersOf(Settings stored, int queries) {
        defaultTriggersAtEnd = stored.values().containsKey(DEFAULT_TRIGGERS_AT_END);
        if (trigger == null && AT_END.equals(stored.values().get("--trigger"))) {
            moveDefaultTriggersToEnd(queries);
        }
    }

    static void triggerAtEnd(Query.Builder query) {
        query.triggerEvery(Duration.ofNanos(Long.MAX_VALUE));
    }

    private void configure(Query.Builder query) {
        query.allowedLateness(allowedLateness);
        if (mode != null) {
            query.mode(mode);
        }
        if (fill != null) {
            query.fill(fill);
        }
        if (EVERY_EVENT.equals(trigger)) {
            query.triggerEveryEvent();
        } else if (AT_END.equals(trigger)) {
            triggerAtEnd(query);
        } else if (trigger != null) {
            query.triggerEvery(Parsers.duration("--trigger", trigger));
        }
    }

    /** The stream with its own rules for time. */
    public EventStream configure(EventStream stream) {
        String ownDelay = delay().own(stream.name());
        String ownIdle = idle().own(stream.name());
        EventStream delayed = ownDelay == null ? stream : stream.delay(delay().duration(ownDelay));
        return ownIdle == null ? delayed : delayed.idle(idle().duration(ownIdle));
    }

    /** Sets the common rules for time. */
    public Weir.Builder configure(Weir.Builder engine) {
        if (batch && isByTheClock()) {
            throw Failure.wrongUse(
                    "--batch holds the watermark back, so it cannot go with --idle or --watermark clock");
        }
        Optional.ofNullable(delay().common()).map(delay()::duration).ifPresent(engine::delay);
        Optional.ofNullable(idle().common()).map(idle()::duration).ifPresent(engine::idle);
        if (batch) {
            engine.batch();
        }
        if (watermark == Watermark.CLOCK) {
            engine.clockWatermark();
        }
        maxAhead().ifPresentOrElse(engine::maxAhead, engine::noMaxAhead);
        return engine;
    }

    boolean isByTheClock() {
        return watermark == Watermark.CLOCK || !idle.isEmpty();
    }

    Optional<Duration> maxAhead() {
        return OFF.equals(maxAhead)
                ? Optional.empty()
                : Optional.of(maxAhead == null ? DEFAULT_MAX_AHEAD : Parsers.duration("--max-ahead", maxAhead));
    }

    public Settings settings() {
        Settings all = delay().addTo(reading.settings(), delay()::duration, Duration.ZERO);
        all = idle().addTo(all, idle()::duration, OFF);
        all = dedup().addTo(all, text -> String.join(",", names(text)), "");
        all = dedupWithinWatermark().addTo(all, text -> String.join(",", names(text)), "");
        return time().addTo(all)
                .with("--allowed-lateness", allowedLateness.isZero() ? null : allowedLateness)
                .with("--batch", batch)
                .with("--mode", mode)
                .with("--trigger", durationOrWord("--trigger", trigger, EVERY_EVENT, AT_END))
                .with(DEFAULT_TRIGGERS_AT_END, defaultTriggersAtEnd)
                .with("--watermark", watermark == Watermark.EVENT ? null : watermark)
                .with("--max-ahead", durationOrWord("--max-ahead", maxAhead, OFF))
                .with("--fill", fill)
                .with("--forget-after", forgetAfter);
    }

    private static @Nullable Object durationOrWord(String option, @Nullable String text, String... words) {
        return text == null || List.of(words).contains(text)
                ? text
                : Parsers.duration(option + " takes " + String.join(", ", words) + " or a duration", text);
    }
}
