package dev.weir.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TradeCostsTest {
    private static final String TRADES = "1000000";

    @TempDir
    Path directory;

    @Test
    void aKilledJoinWritesTheFileOfAnUnbrokenOne() throws Exception {
        Path unbroken = directory.resolve("unbroken");
        Programs.run(TradeCosts.class, directory, unbroken.toString(), TRADES);

        Path killed = directory.resolve("killed");
        Programs.killOnceItHasWritten(
                killed.resolve("costs.csv"), Programs.start(TradeCosts.class, directory, killed.toString(), TRADES));
        assertThat(Files.size(killed.resolve("costs.csv"))).isLessThan(Files.size(unbroken.resolve("costs.csv")));
        Programs.run(TradeCosts.class, directory, killed.toString(), TRADES);

        assertThat(Files.readAllLines(killed.resolve("costs.csv")))
                .hasSizeGreaterThan(1000)
                .isEqualTo(Files.readAllLines(unbroken.resolve("costs.csv")));
    }
}
