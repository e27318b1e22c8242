package dev.weir.cli.internal.generate;

import dev.weir.cli.internal.Console;
import dev.weir.cli.internal.Failure;
import dev.weir.cli.internal.Subcommand;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.util.SplittableRandom;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "generate",
        description = "Print sample data as CSV. The same options give the same bytes.",
        footer = "%nExample:%n  weir generate trades --events 1000000 --seed 7 --disorder 2s > trades.csv")
public final class GenerateCommand extends Subcommand {
    private static final Instant DEFAULT_START = Instant.parse("2024-01-02T14:30:00Z");
    private static final int MAX_KEYS = 10_000_000;

    /** The years that a count of nanoseconds can hold, roughly. */
    private static final double LAST_SECOND = 9.2e9;

    enum Kind {
        TRADES,
        QUOTES,
        TELEMETRY,
        VIEWS
    }

    @Parameters(paramLabel = "KIND", description = "trades, quotes, telemetry or views.")
    Kind kind = Kind.TRADES;

    @Option(names = "--events", paramLabel = "N", required = true, description = "How many events.")
    long events;

    @Option(names = "--seed", paramLabel = "S", description = "The seed. Default: 1.")
    long seed = 1;

    @Option(names = "--rate", paramLabel = "N", description = "Events a second of event time. Default: 100.")
    double rate = 100;

    @Option(names = "--disorder", paramLabel = "D", description = "How late an event can be. Default: 0.")
    Duration disorder = Duration.ZERO;

    @Option(
            names = "--late",
            paramLabel = "P",
            description = "The chance that --disorder holds an event up. Default: 0.1.")
    double lateChance = 0.1;

    @Option(names = "--keys", paramLabel = "N", description = "How many symbols, hosts or videos. Default: 8.")
    int keys = 8;

    @Option(names = "--start", paramLabel = "TIME", description = "Default: 2024-01-02T14:30:00Z; with --live, now.")
    @Nullable
    Instant start;

    @Option(names = "--live", description = "Print each event when its time comes, not as fast as possible.")
    boolean live;

    @Override
    public int execute(Console console) throws IOException {
        Instant first = start != null ? start : live ? Instant.now() : DEFAULT_START;
        check(first);
        SplittableRandom values = new SplittableRandom(seed);
        // The delays have a random generator of their own, so that disorder changes the times and nothing else.
        SplittableRandom delays = values.split();
        Feed feed = switch (kind) {
            case TRADES -> new Feed.Trades(keys, values);
            case QUOTES -> new Feed.Quotes(keys, values);
            case TELEMETRY -> new Feed.Telemetry(keys, values);
            case VIEWS -> new Feed.Views(keys);
        };
        CsvBuffer line = new CsvBuffer(console.out());
        line.text("timestamp").text(feed.header()).endLine();
        long startMicros = first.getEpochSecond() * 1_000_000 + first.getLong(ChronoField.MICRO_OF_SECOND);
        long disorderMicros = disorder.dividedBy(ChronoUnit.MICROS.getDuration());
        long startedNanos = System.nanoTime();
        for (long event = 0; event < events; event++) {
            long elapsedMicros = (long) ((event + feed.place(values.nextDouble())) * 1e6 / rate);
            if (live) {
                waitUntil(startedNanos + elapsedMicros * 1_000, line);
            }
            boolean late = disorderMicros > 0 && delays.nextDouble() < lateChance;
            feed.next(
                    values, line.time(startMicros + elapsedMicros - (late ? 1 + delays.nextLong(disorderMicros) : 0)));
            line.endLine();
        }
        line.flush();
        return 0;
    }

    private void check(Instant first) {
        require(events >= 0, "--events cannot be negative");
        require(rate > 0 && Double.isFinite(rate), "--rate must be above 0");
        require(lateChance >= 0 && lateChance <= 1, "--late is a chance from 0 to 1");
        require(keys >= 1 && keys <= MAX_KEYS, "--keys must be from 1 to " + MAX_KEYS);
        require(
                first.getEpochSecond() - disorder.toSeconds() > -LAST_SECOND
                        && first.getEpochSecond() + events / rate < LAST_SECOND,
                "the times would leave the years 1679 to 2261; change --start or --rate");
    }

    private static void require(boolean holds, String otherwise) {
        if (!holds) {
            throw Failure.wrongUse(otherwise);
        }
    }

    private static void waitUntil(long dueNanos, CsvBuffer line) throws IOException {
        while (dueNanos - System.nanoTime() > 0) {
            line.flush();
            LockSupport.parkNanos(dueNanos - System.nanoTime());
        }
    }
}
