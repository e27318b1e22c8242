package dev.weir.panel;

import dev.weir.Aggregates;
import dev.weir.EventStream;
import dev.weir.Expr;
import dev.weir.Expressions;
import dev.weir.Query;
import dev.weir.Schema;
import dev.weir.Source;
import dev.weir.Weir;
import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;

/** An engine that counts the viewers of three channels and runs a {@link Market}, and the thread that makes up both. */
final class Viewers {
    private static final long MILLISECOND = 1_000_000;
    private static final long PAUSE_NANOS = 10 * MILLISECOND;
    /** A machine that cannot reach the rate does not try to make up for more than this. */
    private static final long LONGEST_CATCH_UP_NANOS = 250 * MILLISECOND;

    private static final long USUAL_LAG_NANOS = 200 * MILLISECOND;
    private static final long LEAST_HOLD_UP_NANOS = 1_000 * MILLISECOND;
    private static final long MOST_HOLD_UP_NANOS = 8_000 * MILLISECOND;
    private static final double TIDE_NANOS = 40e9;
    private static final long LARGEST_AUDIENCE = 100_000;
    private static final String[] CHANNELS = {"news", "sport", "music"};

    final Board board;

    private final Schema.Builder fields = Schema.builder();
    private final Expr.OfText channel = fields.text("channel");
    private final Expr.OfInteger viewer = fields.integer("viewer");
    private final SplittableRandom random = new SplittableRandom();
    private final Market market;
    private final Weir weir;
    private final CompletableFuture<Void> feeding;
    private volatile DemoSettings settings;
    private volatile boolean stopping;

    Viewers(DemoSettings settings) {
        this.settings = settings;
        Duration delay = Duration.ofMillis(settings.delayMillis());
        EventStream views = EventStream.named("views", fields.build());
        market = new Market(delay);
        Weir.Builder engine = Weir.builder(List.of(views, market.trades, market.quotes))
                .clockWatermark()
                .delay(delay)
                .source("web", views)
                .source("mobile", views)
                .query("viewers", query(views, settings), row -> {});
        market.addTo(engine, Duration.ofMillis(settings.windowMillis()));
        weir = engine.start();
        board = new Board(weir);
        feeding = CompletableFuture.runAsync(this::feed, work -> {
            Thread thread = new Thread(work, "weir-demo");
            thread.setDaemon(true);
            thread.start();
        });
    }

    private Query query(EventStream views, DemoSettings of) {
        return Query.from(views)
                .groupBy(channel)
                .tumbling(Duration.ofMillis(of.windowMillis()))
                .select(
                        Expressions.windowStart(),
                        channel,
                        Aggregates.countDistinct(viewer).as("exact_viewers"),
                        Aggregates.approxCountDistinct(viewer, of.precision()).as("estimated_viewers"),
                        Aggregates.count().as("views"));
    }

    /** Takes a new rate and chance of lateness. */
    void pace(DemoSettings next) {
        settings = next;
    }

    private void feed() {
        Source web = weir.source("web");
        Source mobile = weir.source("mobile");
        double owed = 0;
        for (long before = System.nanoTime(); !stopping; LockSupport.parkNanos(PAUSE_NANOS)) {
            DemoSettings current = settings;
            long now = System.nanoTime();
            owed += current.rate() * (Math.min(LONGEST_CATCH_UP_NANOS, now - before) / 1e9);
            before = now;
            long clock = System.currentTimeMillis() * MILLISECOND;
            long audience = audience(current, clock);
            for (; owed >= 1; owed--) {
                view(random.nextInt(3) == 0 ? mobile : web, clock - lag(current), audience);
            }
            web.commit();
            mobile.commit();
            market.feed(weir, clock);
        }
    }

    /** It ebbs and flows, and is small enough that viewers come back within a window. */
    private static long audience(DemoSettings current, long clock) {
        double tide = 1 + 0.6 * Math.sin(2 * Math.PI * (clock / TIDE_NANOS));
        return 3 + Math.round(tide * Math.min(LARGEST_AUDIENCE, current.rate() * current.windowMillis() / 3000.0));
    }

    /** Whether an event that is held up misses its window is then for the delay to decide. */
    private long lag(DemoSettings current) {
        return random.nextInt(100) < current.latePercent()
                ? random.nextLong(LEAST_HOLD_UP_NANOS, MOST_HOLD_UP_NANOS)
                : random.nextLong(USUAL_LAG_NANOS);
    }

    private void view(Source source, long time, long audience) {
        int choice = Math.min(random.nextInt(CHANNELS.length), random.nextInt(CHANNELS.length));
        source.event(time)
                .set(channel, CHANNELS[choice])
                .set(viewer, random.nextLong(audience))
                .add();
    }

    void close() {
        stopping = true;
        board.close();
        try (weir) {
            feeding.join();
        }
    }
}
