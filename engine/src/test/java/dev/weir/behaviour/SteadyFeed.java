package dev.weir.behaviour;

import static dev.weir.behaviour.Trades.ID;
import static dev.weir.behaviour.Trades.PRICE;
import static dev.weir.behaviour.Trades.SIZE;
import static dev.weir.behaviour.Trades.SYMBOL;

import dev.weir.Source;
import java.util.SplittableRandom;

/**
 * An endless feed that allocates nothing: an event each millisecond, some a little out of order and a few very late.
 * Symbols come and go, and every id is new but for a few repeats.
 */
final class SteadyFeed {
    private static final long MILLISECOND = 1_000_000;
    private static final int EVENTS_PER_COMMIT = 100;
    private static final int LIVE_SYMBOLS = 20;
    private static final int EVENTS_PER_NEW_SYMBOL = 200;
    /** Keeps all texts of one length, so that the load is truly steady. */
    private static final long FIRST_NUMBER = 1_000_000_000;

    private final SplittableRandom random = new SplittableRandom(1);
    private final StringBuilder text = new StringBuilder(32);
    private volatile long clock;
    private long sent;

    /** Keeps pace with the events. */
    long clock() {
        return clock;
    }

    void send(int events, Source... sources) {
        for (int commit = 0; commit < events / EVENTS_PER_COMMIT; commit++) {
            Source source = sources[commit % sources.length];
            for (int i = 0; i < EVENTS_PER_COMMIT; i++) {
                add(source);
            }
            clock = sent * MILLISECOND;
            source.commit();
        }
    }

    private void add(Source source) {
        long behind = random.nextInt(100) == 0 ? random.nextInt(3000) : random.nextInt(20);
        source.event((++sent - behind) * MILLISECOND)
                .set(SYMBOL, text("symbol-", sent / EVENTS_PER_NEW_SYMBOL + random.nextInt(LIVE_SYMBOLS)))
                .set(ID, text("trade-", random.nextInt(50) == 0 ? sent - 1 : sent))
                .set(PRICE, 10_000 + random.nextInt(500), 2)
                .set(SIZE, 1 + random.nextInt(100))
                .offset(sent)
                .add();
    }

    private CharSequence text(String prefix, long number) {
        text.setLength(0);
        return text.append(prefix).append(FIRST_NUMBER + number);
    }
}
