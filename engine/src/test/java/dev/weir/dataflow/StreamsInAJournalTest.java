package dev.weir.dataflow;

import static dev.weir.dataflow.Market.BID;
import static dev.weir.dataflow.Market.LISTED;
import static dev.weir.dataflow.Market.QUOTES;
import static dev.weir.dataflow.Market.SAME_SYMBOL;
import static dev.weir.dataflow.Market.SITE;
import static dev.weir.dataflow.Market.SITES;
import static dev.weir.dataflow.Market.SIZE;
import static dev.weir.dataflow.Market.SYMBOL;
import static dev.weir.dataflow.Market.TRADES;
import static dev.weir.dataflow.Market.quote;
import static dev.weir.dataflow.Market.trade;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.EventStream;
import dev.weir.Join;
import dev.weir.Query;
import dev.weir.StateDirectory;
import dev.weir.Weir;
import dev.weir.internal.stage.LatestJoins;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StreamsInAJournalTest {
    private static final Query PRICED = priced(Join.asOf(QUOTES, SAME_SYMBOL));

    private final Market market = new Market();

    @TempDir
    Path state;

    private static Query priced(Join join) {
        return Query.from(TRADES)
                .join(join)
                .join(Join.with(SITES, SYMBOL.equalTo(LISTED)))
                .select(SIZE, BID, SITE);
    }

    private Weir start(EventStream... streams) {
        return market.collecting(PRICED, Market.engine(streams).journal(state)).start();
    }

    private void leaveATradeWaiting() {
        try (Weir weir = start()) {
            weir.lookupTable(SITES).put().set(LISTED, "A").set(SITE, "nyc").add();
            weir.lookupTable(SITES).commit();
            quote(weir, 1, "A", 100);
            trade(weir, 2, "A", 7);
        }
    }

    @Test
    void streamsAreKnownByNameAndNotByOrder() {
        leaveATradeWaiting();
        try (Weir weir = start(SITES, QUOTES, TRADES)) {
            quote(weir, 3, "A", 101);
        }
        assertThat(market.rows).containsExactly("7 100 nyc");
        assertThat(StateDirectory.verify(state)).isEmpty();
    }

    @Test
    void aStreamThatHasEndedStaysSoAndTakesNoSource() {
        try (Weir weir = start()) {
            weir.lookupTable(SITES).put().set(LISTED, "A").set(SITE, "nyc").add();
            weir.lookupTable(SITES).commit();
            quote(weir, 1, "A", 100);
            weir.source("sip").end();
        }
        try (Weir weir = start()) {
            trade(weir, 2, "A", 7);
            assertThat(market.rows).containsExactly("7 100 nyc");
            assertThat(weir.hasEnded()).isFalse();
            assertThatThrownBy(() -> weir.addSource("other", QUOTES)).hasMessageContaining("has ended");

            weir.source("nyse").end();
            assertThat(weir.hasEnded()).isTrue();
        }
    }

    @Test
    void aReplayCanReadJustOneOfTheStreams() {
        leaveATradeWaiting();
        EventStream quotes = StateDirectory.streams(state).get(1);

        market.collecting(Query.from(quotes).select(BID), Weir.builder(List.of(quotes)))
                .replay(state);

        assertThat(market.rows).containsExactly("100");
    }

    @Test
    void aReplayGivesTheWaitingRowsOnlyIfItIsToEnd() {
        leaveATradeWaiting();

        market.collecting(PRICED, Market.engine()).replay(state);
        assertThat(market.rows).isEmpty();

        market.collecting(PRICED, Market.engine()).endAfterReplay().replay(state);
        assertThat(market.rows).containsExactly("7 100 nyc");
    }

    @Test
    void aQuerySaysWhatTheOrderOfItsStreamsDecides() {
        Query latest = priced(Join.latest(QUOTES, SAME_SYMBOL));
        Query interval = priced(Join.with(QUOTES, SAME_SYMBOL).between(ofSeconds(-1), ofSeconds(1)));

        assertThat(PRICED.streams()).containsExactly("trades", "quotes");
        assertThat(PRICED.dependsOnInterleaving()).isFalse();
        assertThat(interval.dependsOnInterleaving()).isTrue();
        assertThat(LatestJoins.streamsOf(interval)).isEmpty();
        assertThat(latest.dependsOnInterleaving()).isTrue();
        assertThat(LatestJoins.streamsOf(latest)).containsExactlyInAnyOrder("trades", "quotes");
    }

    @Test
    void inspectAndDumpNameTheStreams() {
        leaveATradeWaiting();
        StringBuilder dump = new StringBuilder();
        StateDirectory.dump(state, dump);

        assertThat(dump).contains("events stream=\"quotes\" source=0", "bid=100", "size=7", "site=\"nyc\"");
        assertThat(StateDirectory.describe(state))
                .contains("schema of stream quotes: (symbol text, bid decimal)", "source \"sip\": 1 events");
    }

    @Test
    void anotherJoinDelayOrStreamOfASourceIsRefused() {
        leaveATradeWaiting();
        Query tolerant = priced(Join.asOf(QUOTES, SAME_SYMBOL).tolerance(ofSeconds(1)));

        assertThatThrownBy(market.collecting(tolerant, Market.engine().journal(state))::start)
                .hasMessageContaining("step 1 of q: was backward join");
        assertThatThrownBy(() -> start(TRADES, QUOTES.delay(ofSeconds(1)), SITES))
                .hasMessageContaining("delay of stream quotes: was 0, now 1s");
        assertThatThrownBy(market.collecting(
                        PRICED,
                        Weir.builder(List.of(TRADES, QUOTES, SITES))
                                .journal(state)
                                .source("sip", TRADES))::start)
                .hasMessageContaining("'sip' feeds the stream 'quotes'");
    }

    @Test
    void theTableAndTheNewestQuoteOutliveTheirRecords() {
        try (Weir weir = market.collecting(
                        PRICED, Market.engine().journal(state).retainBytes(1))
                .start()) {
            weir.lookupTable(SITES).put().set(LISTED, "A").set(SITE, "nyc").add();
            weir.lookupTable(SITES).commit();
            quote(weir, 1, "A", 100);
            for (long time = 2; StateDirectory.canReplay(state); time++) {
                assertThat(time).as("retention has deleted the first records").isLessThan(20_000);
                quote(weir, time, "a long symbol ".repeat(2000), 1);
                trade(weir, time, "B", 1);
            }
        }
        market.rows.clear();
        try (Weir weir = start()) {
            trade(weir, 1_000_000, "A", 9);
            weir.end();
        }
        assertThat(market.rows).containsExactly("9 100 nyc");
        assertThat(StateDirectory.verify(state)).isEmpty();
    }
}
