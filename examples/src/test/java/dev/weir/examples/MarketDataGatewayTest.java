package dev.weir.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MarketDataGatewayTest {
    private static final String TRADES = "1000000";

    @TempDir
    Path directory;

    @Test
    @Tag("long")
    void aKilledGatewayWritesTheCandlesOfAnUnbrokenOne() throws Exception {
        Path unbroken = directory.resolve("unbroken");
        Programs.run(MarketDataGateway.class, directory, unbroken.toString(), TRADES);

        Path killed = directory.resolve("killed");
        Programs.killOnceItHasWritten(
                killed.resolve("seconds.csv"),
                Programs.start(MarketDataGateway.class, directory, killed.toString(), TRADES));
        Programs.run(MarketDataGateway.class, directory, killed.toString(), TRADES);

        for (String file : List.of("seconds.csv", "minutes.csv")) {
            // The venues' threads race, which changes only the order of candles that end together.
            assertThat(Files.readAllLines(killed.resolve(file)).stream()
                            .sorted()
                            .toList())
                    .hasSizeGreaterThan(100)
                    .isEqualTo(Files.readAllLines(unbroken.resolve(file)).stream()
                            .sorted()
                            .toList());
        }
    }
}
