package dev.weir.panel;

import static dev.weir.Aggregates.approxCountDistinct;
import static dev.weir.Aggregates.count;
import static dev.weir.Aggregates.countDistinct;
import static dev.weir.Aggregates.max;
import static dev.weir.Expressions.eventTime;
import static dev.weir.panel.Browser.eventually;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.openqa.selenium.Keys.ARROW_DOWN;
import static org.openqa.selenium.Keys.ENTER;

import dev.weir.EventStream;
import dev.weir.Expr;
import dev.weir.Join;
import dev.weir.NamedQuery;
import dev.weir.Query;
import dev.weir.Relation;
import dev.weir.Schema;
import dev.weir.Source;
import dev.weir.Watch;
import dev.weir.Weir;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The page in a real browser, in the states in which it could most easily mislead. */
class TruthTest {
    private static final long SECOND = 1_000_000_000L;
    private static final long TEN_O_CLOCK =
            Instant.parse("2024-03-01T10:00:00Z").getEpochSecond();

    private static Browser browser;

    private final Schema.Builder fields = Schema.builder();
    private final Expr.OfText name = fields.text("name");
    private final Expr.OfInteger size = fields.integer("size");
    private final Expr.OfDouble real = fields.real("real");
    private final Schema schema = fields.build();
    private final Query counts = Query.groupBy(name)
            .tumbling(ofSeconds(10))
            .select(name, count().as("n"), max(size).as("most"));

    private Weir weir;
    private Panel panel;

    @BeforeAll
    static void startBrowser() {
        browser = new Browser();
    }

    @AfterAll
    static void stopBrowser() {
        if (browser != null) {
            browser.close();
        }
    }

    @AfterEach
    void stop() {
        browser.resize(Browser.DESKTOP);
        panel.close();
        weir.close();
    }

    private Weir.Builder engine(Query query) {
        return Weir.builder(schema).source("feed").query("q", query, row -> {});
    }

    private void show(Weir.Builder engine) {
        weir = engine.start();
        panel = Panel.serve(weir, 0);
        browser.open(panel);
    }

    /** Another engine takes the port, under the open page. */
    private void replaceWith(Weir.Builder engine) {
        int port = panel.uri().getPort();
        panel.close();
        weir.close();
        weir = engine.start();
        panel = Panel.serve(weir, port);
    }

    private void send(String source, long second, String key, long number) {
        weir.source(source)
                .event((TEN_O_CLOCK + second) * SECOND)
                .set(name, key)
                .set(size, number)
                .add();
        weir.source(source).commit();
        weir.drain();
    }

    private void sendSeconds(int seconds, String... keys) {
        for (int second = 0; second < seconds; second++) {
            send("feed", second, keys[second % keys.length], second);
        }
    }

    private static Object evaluate(String script) {
        return browser.driver.executeScript(script);
    }

    @Test
    void aJoinShowsWhatHoldsItBack() throws IOException {
        Schema.Builder quote = Schema.builder();
        Expr.OfText quoted = quote.text("name");
        Expr.OfInteger bid = quote.integer("bid");
        EventStream trades = EventStream.named("trades", schema);
        EventStream quotes = EventStream.named("<b>quotes</b>", quote.build());
        Relation priced = Query.from(trades)
                .join(Join.asOf(quotes, name.equalTo(quoted)))
                .select(eventTime(), name, bid)
                .as("priced");
        show(Weir.builder(List.of(trades, quotes))
                .source("feed", trades)
                .source("nyse", quotes)
                .source("arca", quotes)
                .query(
                        "bids",
                        Query.from(priced).groupBy(name).tumbling(ofSeconds(10)).select(name, max(bid)),
                        row -> {})
                .query(
                        "counts",
                        Query.from(trades).groupBy(name).tumbling(ofSeconds(10)).select(name, count()),
                        row -> {}));
        for (long second : new long[] {0, 30}) {
            weir.source("nyse")
                    .event((TEN_O_CLOCK + second) * SECOND)
                    .set(quoted, "a")
                    .set(bid, 1)
                    .add();
        }
        weir.source("nyse").commit();
        sendSeconds(25, "a", "b");
        send("feed", 3, "a", 0);

        browser.awaitText(
                "#waiting",
                "Waiting in the as-of join: 2 keys, 27 rows. The stream <b>quotes</b> has no watermark yet, held back by arca.");
        assertThat(browser.texts(".step .name"))
                .containsExactly("trades", "<b>quotes</b>", "priced", "counts", "priced", "bids");
        assertThat(browser.text(".step.blocked")).contains("as-of join", "1 late", "waits for <b>quotes</b>");
        assertThat(browser.texts("#lines path")).hasSize(5);
        assertThat(browser.texts("#lines path.waits")).hasSize(1);
        assertThat(browser.texts("#open-card, #timeline-card, #bars-card, main b"))
                .isEmpty();

        weir.source("arca").watermark((TEN_O_CLOCK + 14) * SECOND);
        eventually(() -> assertThat(browser.text("#waiting")).contains("2024-03-01 10:00:14.000, held back by arca"));
        browser.awaitText("#closed", "1");
        browser.photograph("join-desktop");
        browser.resize(360);
        eventually(() -> assertThat((Long) evaluate("return document.documentElement.scrollWidth"))
                .isLessThanOrEqualTo(360));
        browser.photograph("join-phone");

        browser.press(".step.aside button", ENTER);
        browser.awaitText("#rows-head th", "name|count()");
        assertThat(evaluate("return document.getElementById('query').value")).isEqualTo("counts");
        assertThat(browser.errors()).isEmpty();
    }

    @Test
    void withoutAWatermarkTheOpenWindowIsTheNewestAndEachKeyCountsOnce() {
        show(engine(counts).source("silent"));
        sendSeconds(25, "a", "b", "c");
        browser.awaitText("#open-bounds, #open-events", "10:00:20 – 10:00:30|5");
        assertThat(browser.texts("#bars .column")).containsExactly("10", "10", "5");
        assertThat(browser.text("#open-note")).contains("until silent gives one");
        browser.awaitText("#state-note", "3 keys");
    }

    @Test
    void inCompleteModeToo() {
        show(engine(Query.groupBy(name)
                .tumbling(ofSeconds(10))
                .mode(Query.Mode.COMPLETE)
                .select(name, count())));
        sendSeconds(25, "a");
        browser.awaitText("#open-bounds, #open-events", "10:00:20 – 10:00:30|5");
    }

    @Test
    void aTimelineWithNoRoomLeavesThePageAlive() {
        show(engine(counts));
        sendSeconds(25, "a");
        evaluate("document.getElementById('timeline').style.width = '55px'");
        send("feed", 26, "a", 0);
        browser.awaitText("#events", "26");
        send("feed", 27, "a", 0);
        browser.awaitText("#events", "27");
    }

    @Test
    void aChartOfOneDayHasItsDateAndAnAxisAroundIt() {
        show(engine(Query.groupBy(name).tumbling(ofDays(1)).select(name, count().as("n"))));
        send("feed", 0, "a", 0);
        send("feed", 86_400, "a", 0);
        browser.awaitText("#chart-note", "n from 2024-03-01: 1");
        long day = Instant.parse("2024-03-01T00:00:00Z").toEpochMilli();
        eventually(() -> assertThat(evaluate("return document.getElementById('chart').dataset.range"))
                .isEqualTo((day - 86_400_000) + " " + (day + 86_400_000)));
    }

    @Test
    void aTypedKeyBeginsWithItsRowsInTheTableAndOutlivesAReload() {
        show(engine(counts));
        sendSeconds(11, "a", "Zürich AG");
        browser.awaitText("#closed", "2");
        browser.press("#key input", "Zürich AG", ENTER);
        browser.press("#column", ARROW_DOWN);
        browser.awaitText("#chart-note", "most from 10:00:00: 9");
        browser.driver.navigate().refresh();
        browser.awaitText("#chart-note", "most from 10:00:00: 9");
        assertThat(
                        evaluate(
                                "const key = document.querySelector('#key input'); return key.scrollWidth <= key.clientWidth && key.value"))
                .isEqualTo("Zürich AG");
    }

    @Test
    @Tag("long")
    void aLongPauseKeepsATypedKeysChart() throws InterruptedException {
        show(engine(counts));
        sendSeconds(11, "a");
        browser.awaitText("#chart-note", "n from 10:00:00: 10");
        browser.press("#key input", "b", ENTER);
        browser.awaitText("#chart-note", "Waiting for a row of this key.");
        send("feed", 12, "b", 0);
        LongStream.range(2, 40).forEach(window -> send("feed", 10 * window, "a", 0));
        browser.awaitText("#chart-note", "n from 10:00:10: 1");
        browser.press("#pause", ENTER);
        Thread.sleep(32_000);
        browser.press("#pause", ENTER);
        browser.awaitText("#status, #chart-note", "Live|n from 10:00:10: 1");
    }

    @Test
    void eventsFromTheFutureAreNamedAsTheReason() {
        show(engine(counts).clock(() -> SECOND));
        sendSeconds(3, "a");
        browser.awaitText("#duplicates", "3 from the future, and 0 duplicates");
        assertThat(browser.text("#open-note")).contains("too far in the future").doesNotContain("sessions");
    }

    @Test
    void valuesArePrintedAsOnTheCommandLine() {
        show(engine(Query.builder().select(eventTime(), size, real)));
        weir.source("feed")
                .event(TEN_O_CLOCK * SECOND + 120_000_000)
                .set(size, (1L << 53) + 1)
                .set(real, 52_978_497.0)
                .add();
        weir.source("feed").commit();
        eventually(() -> assertThat(browser.text("#rows td"))
                .matches("2024-03-01T10:00:00\\.120Z\\|9007199254740993\\|52978497(\\.0)?"));
        browser.awaitText("#chart-note", "size in row 1: 9007199254740993");
    }

    @Test
    void theSilentOneOfEightSourcesComesFirstAndIsNamed() {
        Weir.Builder engine = engine(Query.groupBy(name).sessions(ofSeconds(5)).select(name, count()));
        IntStream.range(1, 8).forEach(source -> engine.source("s" + source));
        show(engine);
        send("feed", 0, "a", 0);
        IntStream.range(1, 7).forEach(source -> send("s" + source, 20, "a", 0));
        browser.awaitText("#sources tr:first-child td:first-child", "s7holds back");
        eventually(() -> assertThat(browser.text("#open-note")).contains("sessions", "waits for s7"));
    }

    @Test
    void afterARestartItSaysWhatItHasNotSeen(@TempDir Path dir) {
        show(engine(counts).journal(dir));
        sendSeconds(85, "a");
        replaceWith(engine(counts).journal(dir));
        browser.awaitText("#events-note, #rows-note", "gave 8 rows|None since the panel began");
        assertThat(browser.texts("#bars .column")).containsExactly("≥0");
        assertThat(browser.text("#bars-note")).contains("before the panel");
    }

    @Test
    void aKeyThatWasTypedForAnotherEngineIsDroppedWithoutAComplaint() {
        show(engine(counts));
        sendSeconds(11, "a", "b");
        browser.awaitText("#closed", "2");
        browser.press("#key input", "b", ENTER);
        browser.press("#column", ARROW_DOWN);
        browser.awaitText("#chart-note", "most from 10:00:00: 9");
        replaceWith(engine(Query.groupBy(size).tumbling(ofSeconds(10)).select(size, count().as("n"))));
        send("feed", 0, "a", 7);
        send("feed", 10, "a", 7);
        browser.awaitText("#chart-note", "size from 10:00:00: 7");
        assertThat(browser.texts("[aria-invalid=true]")).isEmpty();
    }

    @Test
    void theBarsLabelsDoNotOverlapOnTheNarrowestPhone() {
        show(engine(counts));
        browser.resize(320);
        sendSeconds(125, "a");
        eventually(() -> assertThat(browser.texts("#bars li")).hasSize(10));
        assertThat((Number) evaluate("""
                const boxes = [...document.querySelectorAll('#bars .when')]
                  .filter((label) => label.checkVisibility({visibilityProperty: true}))
                  .map((label) => { const text = new Range(); text.selectNodeContents(label); return text.getBoundingClientRect(); });
                return Math.min(...boxes.slice(1).map((box, i) => box.left - boxes[i].right));""")).matches(gap -> gap.doubleValue() >= 4, "leaves a gap");
    }

    @Test
    void aTinyErrorHasNoSign() {
        show(engine(
                Query.builder().tumbling(ofSeconds(10)).select(countDistinct(size), approxCountDistinct(size, 16))));
        Source source = weir.source("feed");
        // The estimate wanders about the exact count, so it is soon a little below.
        try (Watch watch = weir.watch("q")) {
            long shortBy = 0;
            for (long value = 0; shortBy <= 0 || shortBy * 2500 > value; ) {
                for (long end = value + 500; value < end; value++) {
                    source.event(TEN_O_CLOCK * SECOND).set(size, value).add();
                }
                source.commit();
                weir.drain();
                shortBy = value - watch.sample().sketch().orElseThrow().estimate();
            }
        }
        browser.awaitText("#error", "0.0%");
    }

    @Test
    void itSaysWhenTheInputEndsAndWhenTheEngineStops() {
        show(engine(counts));
        sendSeconds(5, "a");
        weir.addQuery(NamedQuery.of("later", Query.builder().select(size)));
        eventually(() -> assertThat(browser.texts(".step button")).containsExactly("q", "later"));
        weir.end();
        browser.awaitText("#status, #open-note", "Input ended|The input has ended, so every window has closed.");
        weir.close();
        browser.awaitText("#status", "Engine stopped");
        assertThat(browser.text("#rows td")).isEqualTo("a|5|4");
    }
}
