package dev.weir.behaviour;

import static dev.weir.Aggregates.count;
import static dev.weir.behaviour.Trades.FEED;
import static dev.weir.behaviour.Trades.SYMBOL;
import static dev.weir.behaviour.Trades.at;
import static dev.weir.behaviour.Trades.into;
import static dev.weir.behaviour.Trades.send;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.Query;
import dev.weir.Source;
import dev.weir.Weir;
import dev.weir.WeirException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ResumeTest {
    private static final Query COUNTS =
            Query.groupBy(SYMBOL).tumbling(ofSeconds(10)).select(count());

    private final List<String> rows = new ArrayList<>();

    @TempDir
    Path state;

    private Weir.Builder engine(Query query) {
        return Trades.threaded().journal(state).query("counts", query, into(rows, query));
    }

    @Test
    void aProducerLearnsWhereToResume() {
        try (Weir weir = engine(COUNTS).start()) {
            Source feed = weir.source(FEED);
            assertThat(feed.position()).isEmpty();
            feed.context("monday.csv");
            at(feed, 7).position(120, 2, 55).add();
            at(feed, 4).position(180, 3, 66).add();
        }
        try (Weir weir = engine(COUNTS).start()) {
            Source feed = weir.source(FEED);
            assertThat(feed.position()).hasValue(new Source.Position(180, 3, 66));
            assertThat(feed.context()).isEqualTo("monday.csv");
            assertThat(feed.greatestTime()).hasValue(7_000_000_000L);
            feed.context("tuesday.csv");
            assertThat(feed.position()).isEmpty();
            weir.end();
        }
        try (Weir weir = engine(COUNTS).start()) {
            assertThat(weir.hasEnded()).isTrue();
        }
        assertThat(rows).containsExactly("closed 0..10 2");
    }

    @Test
    void anAddedSourceHoldsTheWatermarkAcrossARestart() {
        try (Weir weir = engine(COUNTS).start()) {
            weir.addSource("backup");
        }
        try (Weir weir = engine(COUNTS).start()) {
            send(weir, 1, 25);
            assertThat(rows).isEmpty();
            weir.source("backup").end();
            weir.drain();
            assertThat(rows).containsExactly("closed 0..10 1");
        }
    }

    @Test
    void pastTheMemoryLimitTheEngineStopsAndAHigherOneGoesOn() {
        int keys = 100_000;
        try (Weir weir = engine(COUNTS)
                .waiting(Weir.Waiting.THREADLESS)
                .maxMemory(1 << 20)
                .onFailure(failure -> {})
                .start()) {
            for (int key = 0; key < keys; key++) {
                at(weir.source(FEED), 1).set(SYMBOL, "key" + key).add();
            }
            weir.source(FEED).commit();
            assertThatThrownBy(weir::drain)
                    .isInstanceOf(WeirException.class)
                    .hasMessageContaining("counts")
                    .hasMessageFindingMatch("\\d keys");
        }
        try (Weir weir = engine(COUNTS).maxMemory(200 << 20).start()) {
            weir.end();
        }
        assertThat(rows).hasSize(keys).containsOnly("closed 0..10 1");
    }

    @Test
    void otherRulesAreRefusedAndTheStateStaysUsable() {
        try (Weir weir = engine(COUNTS).start()) {
            send(weir, 1);
        }
        Query other = Query.groupBy(SYMBOL).tumbling(ofSeconds(20)).select(count());

        assertThatThrownBy(() -> engine(other).start())
                .isInstanceOf(WeirException.class)
                .hasMessageContaining("counts");
        assertThatThrownBy(() -> engine(COUNTS).delay(ofSeconds(1)).start())
                .isInstanceOf(WeirException.class)
                .hasMessageContaining("delay");
        try (Weir weir = engine(COUNTS).start()) {
            weir.end();
        }
        assertThat(rows).containsExactly("closed 0..10 1");
    }
}
