package dev.weir.behaviour;

import static dev.weir.behaviour.Trades.ID;
import static dev.weir.behaviour.Trades.PRICE;
import static dev.weir.behaviour.Trades.SIZE;
import static dev.weir.behaviour.Trades.SYMBOL;

import dev.weir.Event;
import dev.weir.EventBatch;
import dev.weir.Expressions;
import dev.weir.Source;
import java.nio.ByteBuffer;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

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
    private Sender sender = (source, events) -> {
        for (int i = 0; i < events; i++) {
            fill(source.event()).add();
        }
    };

    private interface Sender {
        void send(Source source, int events);
    }

    /** From now on the events go through a batch, half of them by column, and through its bytes. */
    void useBatches() {
        EventBatch batch = EventBatch.of(Trades.SCHEMA);
        EventBatch decoded = EventBatch.of(Trades.SCHEMA);
        long[] times = new long[EVENTS_PER_COMMIT];
        long[] sizes = random.longs(EVENTS_PER_COMMIT, 1, 100).toArray();
        int[] offsets = IntStream.rangeClosed(0, EVENTS_PER_COMMIT).toArray();
        byte[] symbols = new byte[EVENTS_PER_COMMIT];
        sender = (source, events) -> {
            batch.clear();
            for (int i = 0; i < events / 2; i++) {
                fill(batch.event()).bad(ID, "no id").add();
                times[i] = ++sent * MILLISECOND;
            }
            batch.columns(0, events / 2)
                    .times(times)
                    .set(SYMBOL, symbols, offsets)
                    .set(PRICE, sizes, 2)
                    .set(SIZE, sizes)
                    .offsets(times)
                    .add();
            batch.copyTo(0, source.event(batch.get(0).get(Expressions.eventTime())))
                    .add();
            ByteBuffer bytes = batch.encode();
            decoded.decode(bytes.array(), bytes.arrayOffset(), bytes.limit());
            source.append(decoded);
        };
    }

    /** Keeps pace with the events. */
    long clock() {
        return clock;
    }

    void send(int events, Source... sources) {
        for (int commit = 0; commit < events / EVENTS_PER_COMMIT; commit++) {
            Source source = sources[commit % sources.length];
            sender.send(source, EVENTS_PER_COMMIT);
            clock = sent * MILLISECOND;
            source.commit();
        }
    }

    private Event fill(Event event) {
        long behind = random.nextInt(100) == 0 ? random.nextInt(3000) : random.nextInt(20);
        return event.time((++sent - behind) * MILLISECOND)
                .set(SYMBOL, text("symbol-", sent / EVENTS_PER_NEW_SYMBOL + random.nextInt(LIVE_SYMBOLS)))
                .set(ID, text("trade-", random.nextInt(50) == 0 ? sent - 1 : sent))
                .set(PRICE, 10_000 + random.nextInt(500), 2)
                .set(SIZE, 1 + random.nextInt(100))
                .offset(sent);
    }

    private CharSequence text(String prefix, long number) {
        text.setLength(0);
        return text.append(prefix).append(FIRST_NUMBER + number);
    }
}
