package dev.weir.compatibility;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.Event;
import dev.weir.Expr;
import dev.weir.Schema;
import dev.weir.Source;
import dev.weir.Weir;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Random;

/** The events of the stored directories, and those that follow them. The stored rows hold only while this stays as it is. */
final class Feed {
    private static final Schema.Builder FIELDS = Schema.builder();
    static final Expr.OfText SYMBOL = FIELDS.text("symbol");
    static final Expr.OfDecimal PRICE = FIELDS.decimal("price");
    static final Expr.OfInteger SIZE = FIELDS.integer("size");
    static final Expr.OfDouble LOAD = FIELDS.real("load");
    static final Expr.OfBoolean BUY = FIELDS.bool("buy");
    static final Expr.OfTimestamp DAY = FIELDS.timestamp("day");
    static final Expr.OfText NOTE = FIELDS.text("note");
    static final Schema SCHEMA = FIELDS.build();

    /** With a step of an hour, New York changes its clocks in a window that the newest snapshot holds. */
    static final long START = Instant.parse("2024-03-06T04:00:00Z").getEpochSecond() * 1_000_000_000L;

    static final int EVENTS = 150;

    private static final List<String> SYMBOLS = List.of("A", "Zürich", "a rather long symbol, of more than two words");
    private static final int BATCH = 4;
    private static final int VISITOR_JOINS = 20;
    private static final int VISITOR_ENDS = 48;

    private final long stepNanos;
    private int next;

    /** The clock moves a step with each event. */
    Feed(Duration step, int next) {
        stepNanos = step.toNanos();
        this.next = next;
    }

    long clock() {
        return START + next * stepNanos;
    }

    /** Sends the events before this one. */
    void sendUpTo(int end, Weir weir) {
        while (next < end) {
            int index = next++;
            if (index == VISITOR_JOINS) {
                weir.addSource("visitor").watermark(clock() - 8 * stepNanos);
            } else if (index == VISITOR_ENDS) {
                weir.source("visitor").end();
            }
            Source source = weir.source(sourceOf(index));
            if (index % 40 == 0 || index == BATCH) {
                source.context("from event " + index);
            }
            add(index, source);
            if (next % 12 == 0 || next % 28 == 0) {
                source.watermark(clock() - 6 * stepNanos);
            } else if (next % BATCH == 0 || index % 20 == 0 || next == end) {
                source.commit();
            }
            weir.drain();
        }
    }

    /** The second source is silent for long enough to be idle in the newest snapshot. */
    private static String sourceOf(int index) {
        if (index >= VISITOR_JOINS + BATCH && index < VISITOR_JOINS + 2 * BATCH) {
            return "visitor";
        }
        return index / BATCH % 2 == 0 || (index >= 80 && index < 100) ? "first" : "second";
    }

    private void add(int index, Source source) {
        Random random = new Random(index * 0x9E37_79B9_7F4A_7C15L);
        long behind = index % 11 == 0 ? 20 + random.nextInt(30) : random.nextInt(8);
        long time = index % 47 == 8 ? clock() + Duration.ofDays(2).toNanos() : clock() - behind * stepNanos;
        Event event = index % 43 == 12 ? source.event() : source.event(time);
        if (index % 17 != 0) {
            event.set(SYMBOL, SYMBOLS.get(random.nextInt(SYMBOLS.size())));
        }
        if (index % 13 != 0) {
            event.set(PRICE, 100 + 10 * random.nextInt(4), 1 + random.nextInt(2))
                    .set(SIZE, random.nextInt(40) - 5)
                    .set(LOAD, (random.nextInt(9) - 2) / 10.0)
                    .set(BUY, random.nextBoolean())
                    .set(DAY, START + Duration.ofDays(random.nextInt(3)).toNanos());
        }
        if (index % 30 == 1 || index % 30 == 2) {
            // Their sums need more than a word.
            event.set(PRICE, Long.MAX_VALUE / 10, 0).set(SIZE, Long.MAX_VALUE - index);
        }
        if (index % 41 == 24) {
            event.bad(PRICE, "unreadable");
        } else if (index % 53 == 5) {
            event.malformed("cut short");
        }
        byte[] raw = ("record " + index).getBytes(UTF_8);
        event.set(NOTE, "note " + random.nextInt(50))
                .raw(raw, 0, raw.length, index + 1L)
                .position(index + 1L, index + 2L, -index)
                .add();
    }
}
