package dev.weir.panel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.openqa.selenium.By;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;

/** Headless Chromium from the PATH. Without it the tests are skipped, unless {@code -Dweir.browser} demands it. */
final class Browser implements AutoCloseable {
    private static final long TIMEOUT_SECONDS = 30;

    static final int DESKTOP = 1300;

    final ChromeDriver driver;

    Browser() {
        Optional<File> chromium = onPath("chromium");
        Optional<File> chromedriver = onPath("chromedriver");
        assumeTrue(
                Boolean.getBoolean("weir.browser") || (chromium.isPresent() && chromedriver.isPresent()),
                "chromium and chromedriver are not on the PATH");
        ChromeOptions options = new ChromeOptions()
                .setBinary(chromium.orElseThrow())
                .addArguments("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync")
                .addArguments("--disable-background-networking", "--disable-component-update")
                .addArguments("--disable-dev-shm-usage", "--window-size=1300,1100");
        if (System.getProperty("user.name").equals("root")) {
            options.addArguments("--no-sandbox");
        }
        driver = new ChromeDriver(
                new ChromeDriverService.Builder()
                        .usingDriverExecutable(chromedriver.orElseThrow())
                        .build(),
                options);
    }

    private static Optional<File> onPath(String program) {
        return Arrays.stream(System.getenv("PATH").split(File.pathSeparator))
                .map(directory -> Path.of(directory, program))
                .filter(Files::isExecutable)
                .map(Path::toFile)
                .findFirst();
    }

    /** Repeats some assertions until they hold. */
    static void eventually(Runnable assertions) {
        long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(TIMEOUT_SECONDS);
        while (true) {
            try {
                assertions.run();
                return;
            } catch (AssertionError notYet) {
                if (System.nanoTime() - deadline > 0) {
                    throw notYet;
                }
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(100));
            }
        }
    }

    void open(Panel panel) {
        driver.get("about:blank");
        errors();
        driver.get(panel.uri().toString());
        awaitText("#status", "Live");
    }

    /** The text of each visible element, read in one step since the page keeps changing. */
    List<String> texts(String selector) {
        String script = "return [...document.querySelectorAll(arguments[0])]"
                + ".filter(element => element.checkVisibility()).map(element => element.textContent.replaceAll('\\xa0', ' '))";
        return ((List<?>) driver.executeScript(script, selector))
                .stream().map(String::valueOf).toList();
    }

    String text(String selector) {
        return String.join("|", texts(selector));
    }

    void awaitText(String selector, String text) {
        eventually(() -> assertThat(text(selector)).isEqualTo(text));
    }

    long number(String selector) {
        String digits = text(selector).replace(",", "");
        assertThat(digits).matches("[0-9]+");
        return Long.parseLong(digits);
    }

    void press(String selector, CharSequence... keys) {
        driver.findElement(By.cssSelector(selector)).sendKeys(keys);
    }

    void resize(int width) {
        driver.executeCdpCommand(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", width, "height", 1000, "deviceScaleFactor", 1, "mobile", false));
    }

    /** Saves the whole page in {@code target}, for a person to look at. */
    void photograph(String name) throws IOException {
        Object image = driver.executeCdpCommand("Page.captureScreenshot", Map.of("captureBeyondViewport", true))
                .get("data");
        Files.write(Path.of("target", name + ".png"), Base64.getDecoder().decode((String) image));
    }

    /** What the console has complained of since the last call. */
    List<String> errors() {
        return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
                .map(LogEntry::getMessage)
                .toList();
    }

    @Override
    public void close() {
        driver.quit();
    }
}
