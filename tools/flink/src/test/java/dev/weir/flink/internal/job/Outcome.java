package dev.weir.flink.internal.job;

import dev.weir.cli.internal.Console;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.function.ToIntFunction;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** What a run of the job printed. */
record Outcome(int status, List<String> out, String err) {
    static Outcome run(String... args) {
        return run(LocalMain.flink(2), args);
    }

    static Outcome run(StreamExecutionEnvironment flink, String... args) {
        return of(console -> Main.run(() -> flink, console, args));
    }

    static Outcome of(ToIntFunction<Console> command) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        int status = command.applyAsInt(new Console(InputStream.nullInputStream(), out, err, false, false));
        return new Outcome(
                status, out.toString(StandardCharsets.UTF_8).lines().toList(), err.toString(StandardCharsets.UTF_8));
    }
}
