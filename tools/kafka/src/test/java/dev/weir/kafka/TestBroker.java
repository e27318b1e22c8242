package dev.weir.kafka;

import static org.assertj.core.api.Assertions.assertThat;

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
import org.jose4j.jwk.JsonWebKeySet;
import org.jose4j.jwk.RsaJsonWebKey;
import org.jose4j.jwk.RsaJwkGenerator;

/** A real KRaft broker on loopback, in a process of its own so that it can be killed. */
public final class TestBroker implements AutoCloseable {
    static final String PASSWORD = "rightpassword";
    static final String ALLOWED_URLS = "org.apache.kafka.sasl.oauthbearer.allowed.urls";

    public final int port;
    final int saslPort;
    final int tlsPort;

    /** Holds the broker's key, and serves clients as their trust store. */
    final Path keyStore;

    /** Signs the OAuth tokens that the broker accepts. */
    final RsaJsonWebKey tokenKey = RsaJwkGenerator.generateJwk(2048);

    public final Admin admin;

    private final Path home;
    private Process process;

    public TestBroker(Path home) throws Exception {
        this.home = home;
        int controllerPort;
        try (var one = freePort();
                var two = freePort();
                var three = freePort();
                var four = freePort()) {
            port = one.getLocalPort();
            saslPort = two.getLocalPort();
            controllerPort = three.getLocalPort();
            tlsPort = four.getLocalPort();
        }
        keyStore = makeKeyStore();
        tokenKey.setKeyId("test");
        Files.writeString(home.resolve("keys.json"), new JsonWebKeySet(tokenKey).toJson());
        Files.writeString(home.resolve("server.properties"), """
                process.roles=broker,controller
                node.id=1
                controller.quorum.voters=1@127.0.0.1:%3$d
                controller.listener.names=CONTROLLER
                listeners=PLAINTEXT://127.0.0.1:%1$d,SASL_PLAINTEXT://127.0.0.1:%2$d,CONTROLLER://127.0.0.1:%3$d,\
                SASL_SSL://127.0.0.1:%6$d
                listener.security.protocol.map=PLAINTEXT:PLAINTEXT,SASL_PLAINTEXT:SASL_PLAINTEXT,CONTROLLER:PLAINTEXT,\
                SASL_SSL:SASL_SSL
                ssl.keystore.location=%7$s
                ssl.keystore.password=%4$s
                listener.name.sasl_ssl.sasl.enabled.mechanisms=SCRAM-SHA-512,OAUTHBEARER
                listener.name.sasl_ssl.scram-sha-512.sasl.jaas.config=\
                org.apache.kafka.common.security.scram.ScramLoginModule required;
                listener.name.sasl_ssl.oauthbearer.sasl.jaas.config=\
                org.apache.kafka.common.security.oauthbearer.OAuthBearerLoginModule required;
                listener.name.sasl_ssl.oauthbearer.sasl.server.callback.handler.class=\
                org.apache.kafka.common.security.oauthbearer.OAuthBearerValidatorCallbackHandler
                sasl.oauthbearer.jwks.endpoint.url=%8$s
                sasl.oauthbearer.expected.audience=kafka
                sasl.oauthbearer.expected.issuer=test
                sasl.enabled.mechanisms=PLAIN
                listener.name.sasl_plaintext.plain.sasl.jaas.config=\
                org.apache.kafka.common.security.plain.PlainLoginModule required user_me="%4$s";
                log.dirs=%5$s
                num.partitions=2
                offsets.topic.replication.factor=1
                transaction.state.log.replication.factor=1
                transaction.state.log.min.isr=1
                transaction.state.log.num.partitions=1
                log.cleaner.dedupe.buffer.size=2097152
                broker.heartbeat.interval.ms=500
                broker.session.timeout.ms=4000
                """.formatted(
                port, saslPort, controllerPort, PASSWORD, home.resolve("data"), tlsPort, keyStore, tokenKeysUrl(home)));
        admin = Admin.create(Map.of("bootstrap.servers", "127.0.0.1:" + port, "default.api.timeout.ms", "120000"));
        start();
    }

    public static void main(String[] args) {
        Path config = Path.of(args[0], "server.properties");
        System.setProperty(ALLOWED_URLS, tokenKeysUrl(Path.of(args[0])));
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

    /** The coordinator forgets every transaction, so one that was open hangs in its partitions. */
    void restartWithoutItsTransactions(Runnable whileDown) throws Exception {
        kill();
        whileDown.run();
        try (var files = Files.list(home.resolve("data/__transaction_state-0"))) {
            for (Path file :
                    files.filter(each -> !each.endsWith("partition.metadata")).toList()) {
                Files.delete(file);
            }
        }
        start();
    }

    Topic topic(String name) {
        return Topic.at("kafka://127.0.0.1:" + port + "/" + name);
    }

    public Topic create(String name, int partitions) throws Exception {
        admin.createTopics(List.of(new NewTopic(name, partitions, (short) 1)))
                .all()
                .get();
        awaitPartitions(name, partitions);
        return topic(name);
    }

    public void awaitPartitions(String name, int count) throws Exception {
        for (var found = Clients.describe(admin, name);
                found == null || found.partitions().size() < count;
                found = Clients.describe(admin, name)) {
            Thread.sleep(20);
        }
    }

    public long end(String name, int partition) throws Exception {
        var id = new TopicPartition(name, partition);
        return admin.listOffsets(Map.of(id, OffsetSpec.latest()))
                .partitionResult(id)
                .get()
                .offset();
    }

    public KafkaProducer<String, String> producer(Map<String, Object> settings) {
        var config = new HashMap<>(settings);
        config.put("bootstrap.servers", "127.0.0.1:" + port);
        return new KafkaProducer<>(config, new StringSerializer(), new StringSerializer());
    }

    /** All committed records, once every open transaction is decided. */
    public List<ConsumerRecord<String, String>> read(String name) throws Exception {
        return read(name, true);
    }

    /** The records before the first open transaction. */
    public List<ConsumerRecord<String, String>> readCommitted(String name) throws Exception {
        return read(name, false);
    }

    private List<ConsumerRecord<String, String>> read(String name, boolean waits) throws Exception {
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
                for (long end = waits
                                ? end(name, partition)
                                : consumer.endOffsets(List.of(id)).get(id);
                        consumer.position(id) < end; ) {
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

    private static String tokenKeysUrl(Path home) {
        return "file:" + home.resolve("keys.json");
    }

    private Path makeKeyStore() throws Exception {
        Process keytool = new ProcessBuilder(
                        System.getProperty("java.home") + "/bin/keytool",
                        "-genkeypair",
                        "-keyalg",
                        "EC",
                        "-dname",
                        "CN=broker",
                        "-ext",
                        "san=ip:127.0.0.1",
                        "-keystore",
                        "broker.p12",
                        "-storepass",
                        PASSWORD)
                .directory(home.toFile())
                .start();
        assertThat(keytool.waitFor()).isZero();
        return home.resolve("broker.p12");
    }

    private static ServerSocket freePort() throws IOException {
        return new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
    }
}
