package dev.weir.cli.internal.run;

import dev.weir.StateDirectory;
import dev.weir.WeirException;
import dev.weir.cli.internal.Console;
import dev.weir.cli.internal.Subcommand;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "promote",
        description =
                "Make a standby's state directory the primary's, under a higher term. Stop the former primary first.",
        footer = "%nExample:%n  weir promote copy")
public final class PromoteCommand extends Subcommand {
    private static final Duration TIMEOUT = Duration.ofSeconds(10);
    private static final long LOOK_MILLIS = 10;

    @Parameters(index = "0", paramLabel = "DIR", description = "The directory of `weir standby`, which may be running.")
    Path directory = Path.of("");

    /**
     * A running standby holds its directory, so it is asked through this file, which it deletes once it has answered.
     */
    static Path request(Path directory) {
        return directory.resolve("promote");
    }

    @Override
    public int execute(Console console) throws IOException, InterruptedException {
        try {
            StateDirectory.promote(directory);
        } catch (WeirException refusal) {
            if (!StateDirectory.isStandby(directory) || !askTheStandby()) {
                throw refusal;
            }
        }
        console.say(directory + " is now the primary's state directory.");
        return 0;
    }

    private boolean askTheStandby() throws IOException, InterruptedException {
        Files.write(request(directory), new byte[0]);
        try {
            long began = System.nanoTime();
            while (Files.exists(request(directory)) && System.nanoTime() - began < TIMEOUT.toNanos()) {
                Thread.sleep(LOOK_MILLIS);
            }
        } finally {
            Files.deleteIfExists(request(directory));
        }
        return !StateDirectory.isStandby(directory);
    }
}
