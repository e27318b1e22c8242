package dev.weir.flink.internal.job;

import dev.weir.cli.internal.Console;
import java.util.Map;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** Runs the job on a Flink inside this process, which listens only on loopback. */
public final class LocalMain {
    private static final int PARALLELISM = 2;
    private static final String LOOPBACK = "127.0.0.1";

    private LocalMain() {}

    public static void main(String[] args) {
        System.exit(Main.run(() -> flink(PARALLELISM), Console.system(), args));
    }

    public static StreamExecutionEnvironment flink(int parallelism) {
        return StreamExecutionEnvironment.createLocalEnvironment(parallelism, onLoopback());
    }

    public static Configuration onLoopback() {
        return Configuration.fromMap(Map.of(
                "rest.address", LOOPBACK,
                "rest.bind-address", LOOPBACK,
                "rest.bind-port", "0",
                "jobmanager.bind-host", LOOPBACK,
                "taskmanager.host", LOOPBACK,
                "taskmanager.bind-host", LOOPBACK));
    }
}
