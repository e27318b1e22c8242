package dev.weir.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ScriptOverFilesTest {
    @TempDir
    Path directory;

    @Test
    void aSecondRunGoesOnWithTheOpenWindow() throws IOException {
        Path trades =
                Files.writeString(directory.resolve("trades.csv"), "timestamp,symbol,price,quantity\n10,A,10.5,1\n");
        Path quotes = Files.writeString(directory.resolve("quotes.csv"), "timestamp,symbol,bid\n5,A,10\n");
        String[] arguments = {directory.toString(), trades.toString(), quotes.toString()};
        ScriptOverFiles.main(arguments);

        Files.writeString(trades, "20,A,11.5,1\n70,A,1,1\n", StandardOpenOption.APPEND);
        Files.writeString(quotes, "80,A,10\n", StandardOpenOption.APPEND);
        ScriptOverFiles.main(arguments);

        assertThat(Files.readAllLines(directory.resolve("over-bid.csv")))
                .containsExactly("window_start,symbol,over_bid", "1970-01-01T00:00:00Z,A,1.0");
    }
}
