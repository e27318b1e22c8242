package dev.weir.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Runs an example in a JVM of its own, with the flags that the README names. */
final class Programs {
    private Programs() {}

    static Process start(Class<?> main, Path temporary, String... args) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "--add-opens=java.base/java.lang.reflect=ALL-UNNAMED",
                "--add-exports=java.base/sun.nio.ch=ALL-UNNAMED",
                "--add-exports=java.base/jdk.internal.ref=ALL-UNNAMED",
                "-Djava.io.tmpdir=" + temporary,
                "-cp",
                System.getProperty("java.class.path"),
                main.getName()));
        command.addAll(List.of(args));
        return new ProcessBuilder(command)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
    }

    static void killOnceItHasWritten(Path file, Process process) throws IOException, InterruptedException {
        while (process.isAlive() && !(Files.exists(file) && Files.size(file) > 0)) {
            Thread.sleep(1);
        }
        assertThat(process.destroyForcibly().waitFor()).as("killed in mid-run").isNotZero();
    }

    static String run(Class<?> main, Path temporary, String... args) throws IOException, InterruptedException {
        Process process = start(main, temporary, args);
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).isZero();
        return output;
    }
}
