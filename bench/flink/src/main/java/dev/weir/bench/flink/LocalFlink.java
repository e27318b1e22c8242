package dev.weir.bench.flink;

import dev.weir.bench.common.Harness;
import java.util.Map;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** An embedded, loopback-only Flink: streaming mode, heap state, object reuse, no checkpoints. */
final class LocalFlink {
    private LocalFlink() {}

    static StreamExecutionEnvironment environment() {
        Configuration config = Configuration.fromMap(Map.of(
                "execution.runtime-mode", "STREAMING",
                "state.backend.type", "hashmap",
                "pipeline.object-reuse", "true",
                "pipeline.max-parallelism", System.getProperty("keyGroups", "128"),
                "rest.bind-address", "127.0.0.1",
                "rest.address", "127.0.0.1",
                "rest.bind-port", "0",
                "jobmanager.bind-host", "127.0.0.1",
                "taskmanager.bind-host", "127.0.0.1",
                "taskmanager.host", "127.0.0.1"));
        return StreamExecutionEnvironment.createLocalEnvironment(Harness.PARALLELISM, config);
    }
}
