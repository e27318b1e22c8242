package dev.weir.behaviour;

import static dev.weir.Aggregates.count;
import static dev.weir.Aggregates.countDistinct;
import static dev.weir.Aggregates.sum;
import static dev.weir.Expressions.literal;
import static dev.weir.behaviour.Trades.FEED;
import static dev.weir.behaviour.Trades.ID;
import static dev.weir.behaviour.Trades.SIZE;
import static dev.weir.behaviour.Trades.SYMBOL;
import static dev.weir.behaviour.Trades.at;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.Expr;
import dev.weir.Expressions;
import dev.weir.Query;
import dev.weir.Source;
import dev.weir.Weir;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each test counts work, or has a size at which a cost of the square of its input would never finish. */
class LargeInputsTest {
    private final List<String> rows = new ArrayList<>();

    @Test
    void aSessionThatGrowsBackwardsKeepsItsDistinctValues() {
        int pairs = 300_000;
        Query query = Query.builder().sessions(ofSeconds(1)).select(countDistinct(SIZE), countDistinct(ID));
        run(query, source -> {
            // The first of each pair starts a session, and the second joins it to all that came before.
            for (long second = 2L * pairs - 2; second >= 0; second -= 2) {
                at(source, second).set(SIZE, second).set(ID, "id" + second).add();
                at(source, second + 1).set(SIZE, second + 1).set(ID, "same").add();
            }
        });
        assertThat(rows).containsExactly("closed 0..599999 600000 300001");
    }

    @ParameterizedTest
    @ValueSource(strings = {"keys", "windows", "sessions", "sliding"})
    void aTopTenAfterEveryEventComputesOnlyTheRowsThatChanged(String groups) {
        int events = 30_000;
        Expr.OfDecimal total = sum(SIZE);
        AtomicLong computed = new AtomicLong();
        Expr.OfBoolean counted = Expressions.computeBoolean("counted", row -> {
            assertThat(computed.incrementAndGet()).isLessThan(12L * events);
            return true;
        });
        Query.Builder grouped = switch (groups) {
            case "keys" -> Query.groupBy(ID);
            case "windows" -> Query.builder().tumbling(ofSeconds(1));
            case "sessions" -> Query.builder().sessions(ofSeconds(1));
            default -> Query.groupBy(ID).sliding(ofSeconds(5), ofSeconds(1));
        };
        Query query = grouped.mode(Query.Mode.COMPLETE)
                .triggerEveryEvent()
                .having(counted)
                .orderByDescending(total)
                .limit(10)
                .select(total);
        run(query, source -> {
            for (long i = 0; i < events; i++) {
                at(source, 2 * i).set(ID, "id" + i).set(SIZE, i * 7919 % events).add();
            }
        });
        assertThat(rows.get(rows.size() - 10)).startsWith("closed").endsWith(" 29999");
        assertThat(rows.get(rows.size() - 1)).endsWith(groups.equals("sliding") ? " 29998" : " 29990");
    }

    @ParameterizedTest
    @ValueSource(strings = {"%*b", "%*b%", "%a*%b", "%b*%", "%a%*b%"})
    void likeReadsALongTextOnceHoweverManyUnderscoresSurroundItsLiterals(String shape) {
        String pattern = shape.replace("*", "_".repeat(500_000));
        String text = "a".repeat(2_000_000);
        Query query = Query.where(SYMBOL.like(literal(pattern), "")).select(count());
        run(query, source -> {
            at(source, 1).set(SYMBOL, text).add();
            at(source, 2).set(SYMBOL, "b" + text + "b").add();
        });
        assertThat(rows).containsExactly("closed 1");
    }

    private void run(Query query, Consumer<Source> feed) {
        try (Weir weir = Trades.threadless()
                .batch()
                .clock(() -> 1L << 60)
                .query("q", query, Trades.into(rows, query))
                .start()) {
            feed.accept(weir.source(FEED));
            weir.end();
        }
    }
}
