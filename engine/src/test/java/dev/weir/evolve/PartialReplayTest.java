package dev.weir.evolve;

import static dev.weir.Aggregates.count;
import static dev.weir.Aggregates.sum;
import static dev.weir.evolve.Gateway.SECOND;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.Aggregates;
import dev.weir.Expr;
import dev.weir.Expressions;
import dev.weir.Metrics;
import dev.weir.Over;
import dev.weir.Query;
import dev.weir.Source;
import dev.weir.Weir;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Replays of a range of time, and of what retention has kept. */
class PartialReplayTest {
    private static final int SECONDS = 20_000;

    private final Gateway gateway = new Gateway("key", "a");
    private final Query tens = gateway.sums("a", 10);
    private final Output live = new Output();
    private final List<String> warnings = new ArrayList<>();

    @TempDir
    Path state;

    private Weir.Builder engine(Query query, Output output) {
        return gateway.engine().delay(ofSeconds(2)).onWarning(warnings::add).query(output.named("main", query));
    }

    private void record(Query query, UnaryOperator<Weir.Builder> options) {
        byte[] text = new byte[1000];
        new Random(1).nextBytes(text);
        try (Weir weir = options.apply(engine(query, live))
                .waiting(Weir.Waiting.THREADLESS)
                .journal(state)
                .start()) {
            Source source = weir.source("feed");
            for (long second = 0; second < SECONDS; second++) {
                source.event((second ^ 1) * SECOND)
                        .set(gateway.field("a"), second ^ 1)
                        .set(gateway.field("key"), second % 2)
                        .raw(text, 0, text.length, second)
                        .add();
                if (second % 10 == 0) {
                    source.commit();
                    weir.poll();
                }
            }
        }
    }

    @Test
    void aRangeReadsOnlyWhatBearsOnIt() {
        record(tens, engine -> engine);
        Output part = new Output();
        Metrics read = engine(tens, part)
                .replayBetween(12_000 * SECOND, 12_070 * SECOND)
                .replay(state);
        assertThat(part.rows).isEqualTo(live.rows.subList(1200, 1207));
        assertThat(read.queries().get(0).events()).isLessThan(SECONDS / 20);
        assertThat(warnings).isEmpty();
    }

    @Test
    void anyQueryGivesInARangeWhatItGivesInAWholeReplay() {
        record(tens, engine -> engine);
        Expr.OfInteger a = gateway.field("a");
        List<Query> queries = List.of(
                Query.builder().sliding(ofSeconds(900), ofSeconds(50)).select(sum(a)),
                gateway.windows(10).select(Aggregates.previous(sum(a))),
                Query.groupBy(gateway.field("key")).sessions(ofSeconds(1)).select(sum(a)));
        for (Query query : queries) {
            List<String> whole = new ArrayList<>();
            List<String> part = new ArrayList<>();
            gateway.engine()
                    .query("q", query, row -> {
                        if (row.windowEnd() > 9000 * SECOND && row.windowEnd() <= 9500 * SECOND) {
                            whole.add(row.toString());
                        }
                    })
                    .replay(state);
            gateway.engine()
                    .query("q", query, row -> part.add(row.toString()))
                    .replayBetween(9000 * SECOND, 9500 * SECOND)
                    .replay(state);
            assertThat(part).isNotEmpty().isEqualTo(whole);
        }
    }

    @Test
    void rowsWithNoWindowGoByTheirTimeAndARunningTotalHasNone() {
        record(tens, engine -> engine);
        Output part = new Output();
        engine(Query.builder().select(gateway.field("a")), part)
                .replayBetween(5000 * SECOND, 5002 * SECOND)
                .replay(state);
        assertThat(part.rows).containsExactly("5001", "5002");
        assertThatThrownBy(() -> engine(Query.builder().select(count()), new Output())
                        .replayBetween(0, 1)
                        .replay(state))
                .hasMessageContaining("neither a window nor a time");
    }

    @Test
    void rowsOfOverGoByTheirWindowsEndOrElseByTheirTime() {
        record(tens, engine -> engine);
        Expr.OfInteger a = gateway.field("a");
        Over byTime = Over.partitionBy();
        Output events = new Output();
        engine(Query.builder().select(byTime.lag(a)), events)
                .replayBetween(5000 * SECOND, 5002 * SECOND)
                .replay(state);
        assertThat(events.rows).containsExactly("5000", "5001");

        Over ranked =
                Over.partitionBy(Expressions.eventTime().bucket(ofSeconds(10))).orderBy(a);
        Output ranks = new Output();
        engine(Query.builder().select(ranked.rank()), ranks)
                .replayBetween(5000 * SECOND, 5002 * SECOND)
                .replay(state);
        assertThat(ranks.rows).containsExactly("2", "3");

        Over byStart = byTime.orderBy(Expressions.windowStart());
        Output windows = new Output();
        engine(gateway.windows(10).select(byStart.lag(Aggregates.min(a))), windows)
                .replayBetween(5000 * SECOND, 5020 * SECOND)
                .replay(state);
        assertThat(windows.rows).containsExactly("4990", "5000");
    }

    @Test
    void afterRetentionOnlyWholeWindowsAreGiven() {
        record(tens, engine -> engine.retainBytes(4 << 20));
        Output left = new Output();
        engine(tens, left).replay(state);
        assertThat(left.rows).hasSizeBetween(200, 1000);
        assertThat(live.rows).endsWith(left.rows.toArray(String[]::new));
        assertThat(warnings).singleElement().asString().contains("only windows that start after");
    }

    @Test
    void aQueryThatRemembersMoreStartsFromItsSnapshotOrSaysThatItCannot() {
        Query total = Query.builder().triggerEveryEvent().select(count());
        record(total, engine -> engine.retainBytes(4 << 20));
        Output left = new Output();
        engine(total, left).replay(state);
        assertThat(left.rows).endsWith(Integer.toString(SECONDS));
        assertThat(live.rows).endsWith(left.rows.toArray(String[]::new));
        assertThat(warnings).singleElement().asString().contains("starts from its snapshot");
        assertThatThrownBy(() -> engine(Query.builder().select(sum(gateway.field("a"))), new Output())
                        .replay(state))
                .hasMessageContaining("it remembers further back");
    }
}
