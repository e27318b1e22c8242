package dev.weir.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;

/** The command in a JVM of its own, for what needs real signals and pipes. */
final class Child implements AutoCloseable {
    private static final int TIMEOUT_SECONDS = 90;
    private static final String FLAGS =
            "-XX:+UseSerialGC -XX:TieredStopAtLevel=1 -Dsun.misc.unsafe.memory.access=allow "
                    + "--enable-native-access=ALL-UNNAMED --add-opens java.base/java.lang.reflect=ALL-UNNAMED "
                    + "--add-opens java.base/jdk.internal.misc=ALL-UNNAMED "
                    + "--add-exports java.base/sun.nio.ch=ALL-UNNAMED --add-exports java.base/jdk.internal.ref=ALL-UNNAMED";

    final Process process;
    final BufferedReader out;
    private final Path errors;

    Child(Path dir, String heap, Object... args) throws IOException {
        this(dir, List.of(), heap, args);
    }

    private Child(Path dir, List<String> wrapper, String heap, Object[] args) throws IOException {
        var command = new ArrayList<>(wrapper);
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(List.of(CommandTest.words(
                FLAGS.split(" "),
                "-Xmx" + heap,
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName(),
                args)));
        errors = Files.createTempFile(dir, "errors", ".txt");
        process = new ProcessBuilder(command)
                .directory(dir.toFile())
                .redirectError(errors.toFile())
                .start();
        out = process.inputReader(UTF_8);
    }

    static Child start(Path dir, Object... args) throws IOException {
        return new Child(dir, "256m", args);
    }

    /** Runs the command as "$@" of this shell script, in the C locale. */
    static Child inShell(Path dir, String script, Object... args) throws IOException {
        return new Child(dir, List.of("env", "LC_ALL=C", "sh", "-c", script, "sh"), "256m", args);
    }

    static void await(Callable<Boolean> condition) throws Exception {
        long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(TIMEOUT_SECONDS);
        while (!condition.call()) {
            assertThat(deadline - System.nanoTime()).as("the time left to wait").isPositive();
            Thread.sleep(2);
        }
    }

    void send(String text) throws IOException {
        process.getOutputStream().write(text.getBytes(UTF_8));
        process.getOutputStream().flush();
    }

    /** SIGTERM. Unlike Process.destroy, it leaves the pipes open. */
    void terminate() {
        process.toHandle().destroy();
    }

    int status() throws InterruptedException {
        assertThat(process.waitFor(TIMEOUT_SECONDS, TimeUnit.SECONDS))
                .as("the process ended")
                .isTrue();
        return process.exitValue();
    }

    String err() throws IOException {
        return Files.readString(errors);
    }

    /** SIGKILL. */
    @Override
    public void close() throws InterruptedException {
        process.destroyForcibly().waitFor();
    }
}
