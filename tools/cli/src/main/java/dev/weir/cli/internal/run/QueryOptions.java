package dev.weir.cli.internal.run;

import dev.weir.Query;
import dev.weir.Weir;
import dev.weir.cli.internal.Failure;
import dev.weir.cli.internal.Parsers;
import dev.weir.sql.Sql;
import dev.weir.sql.SqlOptions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that, with the SQL and the input, decide a result. A state directory keeps them. */
public final class QueryOptions {
    static final String EVERY_EVENT = "event";
    static final String AT_END = "end";

    /** The options that move the watermark by the clock, which a batch cannot have. */
    static final List<String> BY_THE_CLOCK = List.of("--idle", "--watermark");

    private static final String OFF = "off";

    enum Watermark {
        EVENT,
        CLOCK
    }

    @Option(
            names = "--delay",
            paramLabel = "D",
            description = "How long windows wait for events out of order. Default: 0.")
    Duration delay = Duration.ZERO;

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

    @Option(names = "--dedup", paramLabel = "COL,...", description = "Keep only the first event with these values.")
    String dedup = "";

    @Option(
            names = "--dedup-within-watermark",
            paramLabel = "COL,...",
            description = "The same, but forget an event once the watermark is a delay past it.")
    String dedupWithinWatermark = "";

    @Option(names = "--time", paramLabel = "COL", description = "The event time, where no window names it.")
    @Nullable
    String time;

    @Option(
            names = "--idle",
            paramLabel = "D",
            description = "A source silent for this long stops holding the watermark.")
    @Nullable
    Duration idle;

    @Option(
            names = "--watermark",
            paramLabel = "event|clock",
            description = "What the watermark follows. Default: event.")
    Watermark watermark = Watermark.EVENT;

    @Option(
            names = "--max-ahead",
            paramLabel = "D|off",
            description = "Reject an event further than this past the clock. Default: 1h.")
    @Nullable
    String maxAhead;

    @Option(names = "--fill", paramLabel = "D", description = "Give a key rows for empty windows too, for this long.")
    @Nullable
    Duration fill;

    @Mixin
    ReadOptions reading = new ReadOptions();

    public ReadOptions reading() {
        return reading;
    }

    /** The input columns that the query and these options name. */
    public List<String> mentioned(Sql sql) {
        List<String> names = new ArrayList<>(sql.columnNames());
        names.addAll(ReadOptions.names(dedup));
        names.addAll(ReadOptions.names(dedupWithinWatermark));
        if (time != null) {
            names.add(time);
        }
        return names;
    }

    public SqlOptions forSql() {
        SqlOptions options = new SqlOptions()
                .zone(reading.zone)
                .dedup(ReadOptions.names(dedup))
                .dedupWithinWatermark(ReadOptions.names(dedupWithinWatermark))
                .configure(this::configure);
        return time == null ? options : options.timeColumn(time);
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
            query.triggerEvery(Duration.ofNanos(Long.MAX_VALUE));
        } else if (trigger != null) {
            query.triggerEvery(Parsers.duration("--trigger", trigger));
        }
    }

    /** Sets the rules for time. */
    public Weir.Builder configure(Weir.Builder engine) {
        if (batch && (watermark == Watermark.CLOCK || idle != null)) {
            throw Failure.wrongUse(
                    "--batch holds the watermark back, so it cannot go with --idle or --watermark clock");
        }
        engine.delay(delay);
        if (batch) {
            engine.batch();
        }
        if (idle != null) {
            engine.idle(idle);
        }
        if (watermark == Watermark.CLOCK) {
            engine.clockWatermark();
        }
        if (OFF.equals(maxAhead)) {
            engine.noMaxAhead();
        } else if (maxAhead != null) {
            engine.maxAhead(Parsers.duration("--max-ahead", maxAhead));
        }
        return engine;
    }

    public Settings settings() {
        return reading.settings()
                .with("--delay", delay.isZero() ? null : delay)
                .with("--allowed-lateness", allowedLateness.isZero() ? null : allowedLateness)
                .with("--batch", batch)
                .with("--mode", mode)
                .with("--trigger", durationOrWord("--trigger", trigger, EVERY_EVENT, AT_END))
                .with("--dedup", String.join(",", ReadOptions.names(dedup)))
                .with("--dedup-within-watermark", String.join(",", ReadOptions.names(dedupWithinWatermark)))
                .with("--time", time)
                .with("--idle", idle)
                .with("--watermark", watermark == Watermark.EVENT ? null : watermark)
                .with("--max-ahead", durationOrWord("--max-ahead", maxAhead, OFF))
                .with("--fill", fill);
    }

    private static @Nullable Object durationOrWord(String option, @Nullable String text, String... words) {
        return text == null || List.of(words).contains(text)
                ? text
                : Parsers.duration(option + " takes " + String.join(", ", words) + " or a duration", text);
    }
}
