package dev.weir.kafka;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/** A real KRaft broker on loopback, in a process of its own so that it can be killed. */
final class TestBroker implements AutoCloseable {
    static final String PASSWORD = "rightpassword";

    final int port;
    final int saslPort;
    final Admin admin;

    private final Path home;
    private Process process;

    TestBroker(Path home) throws Exception {
        this.home = home;
        int controllerPort;
        try (var one = freePort();
                var two = freePort();
                var three = freePort()) {
            port = one.getLocalPort();
            saslPort = two.getLocalPort();
            controllerPort = three.getLocalPort();
        }
        Files.writeString(home.resolve("server.properties"), """
                process.roles=broker,controller
                node.id=1
                controller.quorum.voters=1@127.0.0.1:%3$d
                controller.listener.names=CONTROLLER
                listeners=PLAINTEXT://127.0.0.1:%1$d,SASL_PLAINTEXT://127.0.0.1:%2$d,CONTROLLER://127.0.0.1:%3$d
                listener.security.protocol.map=PLAINTEXT:PLAINTEXT,SASL_PLAINTEXT:SASL_PLAINTEXT,CONTROLLER:PLAINTEXT
                sasl.enabled.mechanisms=PLAIN
                listener.name.sasl_plaintext.plain.sasl.jaas.config=\
                org.apache.kafka.common.security.plain.PlainLoginModule required user_me="%4$s";
                log.dirs=%5$s
                auto.create.topics.enable=false
                num.partitions=2
                offsets.topic.replication.factor=1
                transaction.state.log.replication.factor=1
                transaction.state.log.min.isr=1
                transaction.state.log.num.partitions=1
                log.cleaner.dedupe.buffer.size=2097152
                broker.heartbeat.interval.ms=500
                broker.session.timeout.ms=4000
                """.formatted(
                        port, saslPort, controllerPort, PASSWORD, home.resolve("data")));
        admin = Admin.create(Map.of("bootstrap.servers", "127.0.0.1:" + port, "default.api.timeout.ms", "120000"));
        start();
    }

    public static void main(String[] args) {
        Path config = Path.of(args[0], "server.properties");
        if (!Files.exists(Path.of(args[0], "data"))) {
            kafka.tools.StorageTool.execute(
                    new String[] {"format", "--cluster-id=" + Uuid.randomUuid(), "--config=" + config}, System.out);
        }
        // It must not outlive a test that was killed.
        ProcessHandle.current()
                .parent()
                .ifPresent(test -> test.onExit()
                        .thenRun(() -> Runtime.getRuntime().halt(1))
                        .isDone());
        kafka.Kafka.main(new String[] {config.toString()});
    }

    /** A JVM with this one's class path. */
    static ProcessBuilder java(Class<?> main, String... args) {
        var command =
                new ArrayList<>(List.of(ProcessHandle.current().info().command().orElseThrow()));
        ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
                .filter(flag -> flag.startsWith("--add-"))
                .forEach(command::add);
        command.addAll(List.of("-Xmx400m", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-cp"));
        command.addAll(List.of(System.getProperty("java.class.path"), main.getName()));
        command.addAll(List.of(args));
        return new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT);
    }

    void start() throws Exception {
        process = java(TestBroker.class, home.toString())
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .start();
        admin.describeCluster().nodes().get();
    }

    void kill() {
        process.destroyForcibly().onExit().join();
    }

    Topic topic(String name) {
        return Topic.at("kafka://127.0.0.1:" + port + "/" + name);
    }

    Topic create(String name, int partitions) throws Exception {
        admin.createTopics(List.of(new NewTopic(name, partitions, (short) 1)))
                .all()
                .get();
        awaitPartitions(name, partitions);
        return topic(name);
    }

    void awaitPartitions(String name, int count) throws Exception {
        for (var found = Clients.describe(admin, name);
                found == null || found.partitions().size() < count;
                found = Clients.describe(admin, name)) {
            Thread.sleep(20);
        }
    }

    long end(String name, int partition) throws Exception {
        var id = new TopicPartition(name, partition);
        return admin.listOffsets(Map.of(id, OffsetSpec.latest()))
                .partitionResult(id)
                .get()
                .offset();
    }

    KafkaProducer<String, String> producer(Map<String, Object> settings) {
        var config = new HashMap<>(settings);
        config.put("bootstrap.servers", "127.0.0.1:" + port);
        return new KafkaProducer<>(config, new StringSerializer(), new StringSerializer());
    }

    /** All committed records, by a plain consumer. */
    List<ConsumerRecord<String, String>> read(String name) throws Exception {
        var records = new ArrayList<ConsumerRecord<String, String>>();
        Map<String, Object> config = Map.of(
                "bootstrap.servers",
                "127.0.0.1:" + port,
                "isolation.level",
                "read_committed",
                "fetch.max.wait.ms",
                "20");
        try (var consumer = new KafkaConsumer<>(config, new StringDeserializer(), new StringDeserializer())) {
            for (int partition = 0; partition < consumer.partitionsFor(name).size(); partition++) {
                var id = new TopicPartition(name, partition);
                consumer.assign(List.of(id));
                consumer.seekToBeginning(List.of(id));
                for (long end = end(name, partition); consumer.position(id) < end; ) {
                    consumer.poll(Duration.ofMillis(50)).forEach(records::add);
                }
            }
        }
        return records;
    }

    @Override
    public void close() {
        admin.close(Duration.ZERO);
        kill();
    }

    private static ServerSocket freePort() throws IOException {
        return new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
    }
}
