package dev.weir.examples;

import static dev.weir.Aggregates.count;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import dev.weir.Expr;
import dev.weir.Lookup;
import dev.weir.NamedQuery;
import dev.weir.Query;
import dev.weir.Row;
import dev.weir.Schema;
import dev.weir.Source;
import dev.weir.Weir;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;

/**
 * A pre-trade check: an account that has tried more than ten orders in the trailing second is refused. Every attempt is journaled,
 * so a restart forgets none. The argument is a state directory, and each line of standard input is a time in milliseconds and an account.
 */
public final class OrderRateCheck {
    private static final int LIMIT = 10;
    private static final Schema.Builder FIELDS = Schema.builder();
    private static final Expr.OfText ACCOUNT = FIELDS.text("account");
    private static final Expr.OfInteger ORDERS = count();

    private final Source orders;
    private final Lookup rates;

    private OrderRateCheck(Weir weir) {
        orders = weir.source("orders");
        rates = weir.lookup("rates");
    }

    public static void main(String[] args) throws IOException {
        Query trailingSecond =
                Query.groupBy(ACCOUNT).sliding(ofSeconds(1), ofMillis(100)).select(ORDERS);
        try (Weir weir = Weir.builder(FIELDS.build())
                .journal(Path.of(args[0]))
                .source("orders")
                .query(NamedQuery.of("rates", trailingSecond)
                        .waiting(Weir.Waiting.INLINE)
                        .expectedKeys(5000))
                .warmUp(OrderRateCheck::rehearse)
                .start()) {
            OrderRateCheck check = new OrderRateCheck(weir);
            BufferedReader in = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
            for (String line = in.readLine(); line != null; line = in.readLine()) {
                String[] parts = line.split(" ", 2);
                System.out.println(
                        line + (check.allows(Long.parseLong(parts[0]) * 1_000_000, parts[1]) ? " sent" : " refused"));
            }
        }
    }

    private boolean allows(long epochNanos, CharSequence account) {
        orders.event(epochNanos).set(ACCOUNT, account).add();
        orders.commit(); // journals the order, and runs the query
        Row rate = rates.key(ACCOUNT, account).find();
        // An order from before the trailing second is in no current window.
        return rate != null && rate.get(ORDERS) <= LIMIT;
    }

    private static void rehearse(Weir rehearsal) {
        OrderRateCheck check = new OrderRateCheck(rehearsal);
        for (long order = 0; order < 50_000; order++) {
            check.allows(order * 1_000_000, "account " + order % 100);
        }
    }
}
