package dev.weir.panel;

import static dev.weir.panel.Browser.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.openqa.selenium.Keys.ARROW_DOWN;
import static org.openqa.selenium.Keys.ARROW_UP;
import static org.openqa.selenium.Keys.END;
import static org.openqa.selenium.Keys.ENTER;
import static org.openqa.selenium.Keys.HOME;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.By;

/** The page in a real browser, worked by keyboard alone. */
class PageTest {
    private static Browser browser;

    @BeforeAll
    static void start() {
        browser = new Browser();
    }

    @AfterAll
    static void stop() {
        if (browser != null) {
            browser.close();
        }
    }

    @Test
    void theFiguresFollowEachOfTheDemosControls() {
        try (Panel demo = Panel.demo(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))) {
            browser.open(demo);

            browser.press("#rate", END);
            browser.awaitText("#rate-value", "1,000,000 /s");
            eventually(() -> assertThat(browser.number("#throughput")).isGreaterThan(10_000));
            eventually(() -> {
                assertThat(browser.texts("#registers span")).hasSize(64).doesNotContain("");
                assertThat(browser.number("#exact")).isGreaterThan(1_000);
                assertThat(browser.text("#error")).matches("[+-]?[0-9.]+%");
            });
            browser.press("#rate", HOME, ARROW_UP.toString().repeat(8));
            browser.awaitText("#rate-value", "1,000 /s");
            eventually(() -> assertThat(browser.number("#throughput")).isBetween(500L, 1_500L));

            browser.press("#window", HOME);
            eventually(() -> assertThat(browser.text("#open-bounds")).matches(".*\\.(000 – .*\\.500|500 – .*\\.000)"));
            eventually(() -> assertThat(browser.texts("#bars li")).hasSize(10));

            browser.press("#late", END);
            eventually(() -> assertThat(browser.text("#lates-note")).matches("[3-9][0-9](\\.[0-9])?% of all"));

            // No event is held up for as long as this, so the new engine drops none.
            browser.press("#delay", END);
            eventually(() -> {
                assertThat(browser.number("#events")).isGreaterThan(1_000);
                assertThat(browser.text("#lates")).isEqualTo("0");
            });
            assertThat(browser.text("#controls")).doesNotContainIgnoringCase("grace");
            assertThat(browser.text("#delay + small")).contains("starts the totals afresh");

            browser.press("#precision", HOME);
            eventually(() -> assertThat(browser.text("#sketch-note")).startsWith("16 registers"));
            browser.press("#delay", HOME);
            browser.press("#query", ARROW_DOWN);
            eventually(() -> assertThat(browser.text("#waiting")).contains("as-of join", "quotes"));
            eventually(() -> assertThat(browser.text("#rows td")).contains("ALDER"));
            assertThat(browser.errors()).isEmpty();
        }
    }

    @Test
    void showsAnEnginesFiguresAndKeepsMarkupAsText() {
        try (Trades trades = new Trades();
                Panel panel = Panel.serve(trades.weir, 0)) {
            browser.open(panel);
            trades.closeOneWindow();

            browser.awaitText("#rows td", Trades.MARKUP + "|2|70");
            browser.awaitText("#events, #closed, #lates, #open-events, #open-left", "5|1|1|2|7 s");
            assertThat(browser.text("#rows-head th")).isEqualTo("symbol|trades|<u>largest</u>");
            assertThat(browser.text("#sources td:has(.slowest)")).isEqualTo(Trades.SLOW + "holds back");
            assertThat(browser.text("#bars .open .column")).isEqualTo("2");
            assertThat(attribute("#timeline", "aria-label")).isEqualTo("A sample of 5 events, of which 1 were late");
            assertThat(attribute("#key input", "value")).isEqualTo(Trades.MARKUP);
            assertThat(browser.texts("#controls, #sketch-card")).isEmpty();
            assertThat(browser.driver.findElements(By.cssSelector("main :is(img, b, i, u)")))
                    .isEmpty();
            assertThat(browser.driver.getTitle()).isEqualTo("candles · Weir");
            assertThat(browser.errors()).isEmpty();
        }
    }

    @Test
    void chartsTheChosenColumnAndKeyOfTheChosenQuery() {
        try (Trades trades = new Trades();
                Panel panel = Panel.serve(trades.weir, 0)) {
            trades.closeOneWindow();
            browser.open(panel);
            browser.awaitText("#chart-note", "trades from 00:01:40: 2");
            browser.press("#column", ARROW_DOWN);
            browser.awaitText("#chart-note", "<u>largest</u> from 00:01:40: 70");

            browser.press("#key input", "ACME", ENTER);
            browser.awaitText("#chart-note", "Waiting for a row of this key.");
            trades.weir.end();
            browser.awaitText("#chart-note", "<u>largest</u> from 00:01:50: 9");
            browser.awaitText("#status", "Input ended");

            browser.press("#query", ARROW_DOWN);
            browser.awaitText("#rows-head th", "size|count()");
            browser.press("#key input", "many", ENTER);
            browser.awaitText("#chart-note", "'many' cannot be a value of size\n");
        }
    }

    @Test
    void pausesAndReconnectsAndFitsAPhone() {
        try (Trades trades = new Trades()) {
            int port;
            try (Panel panel = Panel.serve(trades.weir, 0)) {
                port = panel.uri().getPort();
                browser.open(panel);
                browser.press("#pause", ENTER);
                browser.awaitText("#status", "Paused");
                browser.press("#pause", ENTER);
                browser.awaitText("#status", "Live");
            }
            browser.awaitText("#status", "Reconnecting");
            try (Panel again = Panel.serve(trades.weir, port)) {
                trades.closeOneWindow();
                browser.awaitText("#status, #events", "Live|5");

                browser.resize(360);
                eventually(() -> assertThat(
                                (Long) browser.driver.executeScript("return document.documentElement.scrollWidth"))
                        .isLessThanOrEqualTo(360));
            } finally {
                browser.resize(Browser.DESKTOP);
            }
        }
    }

    private static String attribute(String selector, String name) {
        return browser.driver.findElement(By.cssSelector(selector)).getAttribute(name);
    }
}
