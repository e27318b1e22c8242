package dev.weir.kafka;

import dev.weir.Query;
import dev.weir.Weir;
import dev.weir.formats.write.Column;
import dev.weir.formats.write.JsonRows;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;

/** Shares one broker among all tests, each of which has topics of its own. */
abstract class BrokerTest {
    static TestBroker broker;

    final String name = UUID.randomUUID().toString();
    final List<String> warnings = new CopyOnWriteArrayList<>();
    final List<String> rows = new CopyOnWriteArrayList<>();

    @TempDir
    Path dir;

    @BeforeAll
    static void startBroker() throws Exception {
        if (broker == null) {
            Path home = Files.createTempDirectory("weir-broker");
            broker = new TestBroker(home);
            Runtime.getRuntime().addShutdownHook(new Thread(() -> {
                broker.close();
                delete(home.toFile());
            }));
        }
    }

    private static void delete(File file) {
        for (var child : file.isDirectory() ? file.listFiles() : new File[0]) {
            delete(child);
        }
        file.delete();
    }

    /** An engine whose rows go to {@link #rows}, as JSON. */
    Weir.Builder engine(Query query, String state) {
        var json =
                JsonRows.values(query, query.columns().stream().map(Column::of).toList());
        return Pipeline.engine(query, row -> rows.add(json.format(row)), dir.resolve(state));
    }

    void send(int partition, String... values) throws Exception {
        try (var producer = broker.producer(Map.of())) {
            for (String value : values) {
                producer.send(new ProducerRecord<>(name, partition, null, value))
                        .get();
            }
        }
    }

    static String event(long second, String key, long value) {
        return "{\"time\":" + second + ",\"k\":\"" + key + "\",\"v\":" + value + "}";
    }

    static String row(String key, long value) {
        return "{\"k\":\"" + key + "\",\"v\":" + value + "}";
    }

    static void await(Callable<Boolean> condition) throws Exception {
        while (!condition.call()) {
            Thread.sleep(20);
        }
    }
}
