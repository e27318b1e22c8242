package dev.weir.behaviour;

import static dev.weir.Aggregates.count;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.Query;
import dev.weir.Weir;
import dev.weir.WeirException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JvmFlagsTest {
    @Test
    void onlyAJournalNeedsFlagsAndOneMessageNamesThem(@TempDir Path directory) throws Exception {
        ProcessBuilder command = new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-cp",
                System.getProperty("java.class.path"),
                Gateway.class.getName(),
                directory.resolve("state").toString());
        command.environment()
                .keySet()
                .removeIf(name -> name.endsWith("JAVA_OPTIONS") || name.equals("JAVA_TOOL_OPTIONS"));
        Process child = command.start();

        String output = new String(child.getInputStream().readAllBytes(), UTF_8);

        assertThat(child.waitFor()).isZero();
        assertThat(output.lines()).hasSize(2).first().isEqualTo("counted 2");
        assertThat(output)
                .contains("--add-opens java.base/java.lang.reflect=ALL-UNNAMED")
                .contains("--add-exports java.base/sun.nio.ch=ALL-UNNAMED");
        assertThat(directory).isEmptyDirectory();
    }

    /** Runs once without a journal, then tries with one. */
    public static final class Gateway {
        private Gateway() {}

        public static void main(String[] args) {
            try (Weir weir = engine().start()) {
                Trades.send(weir, 1, 2);
                weir.end();
            }
            try {
                engine().journal(Path.of(args[0])).start().close();
            } catch (WeirException e) {
                System.out.println(e.getMessage());
            }
        }

        private static Weir.Builder engine() {
            Query total = Query.builder().select(count());
            return Trades.threaded()
                    .clock(() -> 0)
                    .query("q", total, row -> System.out.println("counted " + row.get(count())));
        }
    }
}
