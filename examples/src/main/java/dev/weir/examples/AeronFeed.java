package dev.weir.examples;

import dev.weir.Aggregates;
import dev.weir.Expr;
import dev.weir.Query;
import dev.weir.Row;
import dev.weir.Schema;
import dev.weir.Sink;
import dev.weir.Source;
import dev.weir.Weir;
import io.aeron.Aeron;
import io.aeron.Subscription;
import io.aeron.logbuffer.FragmentHandler;
import io.aeron.logbuffer.Header;
import java.nio.file.Path;
import java.time.Duration;
import org.agrona.DirectBuffer;
import org.agrona.concurrent.BackoffIdleStrategy;
import org.agrona.concurrent.IdleStrategy;

/**
 * Journals binary trades from an Aeron subscription and makes candles of them, with no garbage. The arguments are a state directory, a
 * media driver's directory and a channel. Aeron also needs {@code --add-opens java.base/jdk.internal.misc=ALL-UNNAMED}.
 */
public final class AeronFeed implements FragmentHandler {
    static final int STREAM_ID = 1;

    // These are the offsets in a message. The symbol runs to its end.
    static final int TIME_AT = 0;
    static final int CENTS_AT = 8;
    static final int SYMBOL_AT = 16;

    private static final int TRADES_PER_COMMIT = 256;
    private static final Schema.Builder FIELDS = Schema.builder();
    static final Expr.OfText SYMBOL = FIELDS.text("symbol");
    static final Expr.OfDecimal PRICE = FIELDS.decimal("price");

    private final Subscription subscription;
    private final Source trades;

    AeronFeed(Subscription subscription, Weir weir) {
        this.subscription = subscription;
        trades = weir.source("aeron");
    }

    public static void main(String[] args) {
        Sink<Row> printer = System.out::println;
        try (Weir weir = start(Path.of(args[0]), printer);
                Aeron aeron = Aeron.connect(new Aeron.Context().aeronDirectoryName(args[1]));
                Subscription subscription = aeron.addSubscription(args[2], STREAM_ID)) {
            AeronFeed feed = new AeronFeed(subscription, weir);
            IdleStrategy idle = new BackoffIdleStrategy();
            while (weir.isRunning()) {
                idle.idle(feed.poll());
            }
        }
    }

    static Weir start(Path state, Sink<Row> candles) {
        Query query = Query.groupBy(SYMBOL)
                .tumbling(Duration.ofSeconds(1))
                .select(SYMBOL, Aggregates.count(), Aggregates.min(PRICE), Aggregates.max(PRICE));
        return Weir.builder(FIELDS.build())
                .journal(state)
                .source("aeron")
                .query("candles", query, candles)
                .start();
    }

    /** One commit for all that has come, so that commits get larger as the load rises. Returns how many trades that was. */
    int poll() {
        int count = subscription.poll(this, TRADES_PER_COMMIT);
        if (count > 0) {
            trades.commit();
        }
        return count;
    }

    /** The symbol is copied straight from Aeron's buffer. A trade is smaller than a packet, so it is never fragmented. */
    @Override
    public void onFragment(DirectBuffer buffer, int offset, int length, Header header) {
        if (length < SYMBOL_AT) {
            trades.event().malformed("the message is too short for a trade").add();
            return;
        }
        trades.event(buffer.getLong(offset + TIME_AT))
                .set(PRICE, buffer.getLong(offset + CENTS_AT), 2)
                .set(SYMBOL, buffer, offset + SYMBOL_AT, length - SYMBOL_AT)
                .add();
    }
}
