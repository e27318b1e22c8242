package dev.weir.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.contentOf;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** The command is built after this module, so {@code .ci/run} comes back with its directory in {@code -Dweir.bin}. */
@EnabledIfSystemProperty(named = "weir.bin", matches = ".+")
class ManualPageTest extends BrokerTest {
    private static final Path ROOT = Path.of("../..");

    @Test
    void itsCommandsPrintWhatItShows() throws Exception {
        Path page = Files.writeString(
                dir.resolve("kafka.md"),
                Files.readString(ROOT.resolve("docs/kafka.md")).replace("localhost:9092", "127.0.0.1:" + broker.port));
        Path log = dir.resolve("log");
        var check = new ProcessBuilder("sh", ".ci/check-page", page.toString())
                .directory(ROOT.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        check.environment().put("PATH", System.getProperty("weir.bin") + File.pathSeparator + System.getenv("PATH"));
        check.environment().put("TMPDIR", dir.toString());

        assertThat(check.start().waitFor()).as(() -> contentOf(log.toFile())).isZero();
    }
}
