package dev.weir.kafka;

import static dev.weir.formats.read.InputOptions.Mode.FOLLOW;
import static dev.weir.formats.read.InputOptions.Mode.TO_END;
import static dev.weir.kafka.Pipeline.SUMS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.Standby;
import dev.weir.StateDirectory;
import dev.weir.Weir;
import dev.weir.standby.AeronLink;
import java.io.IOException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Future;
import java.util.function.Function;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Two machines take turns as the primary, from one topic to another. {@code -Dweir.kills=N} makes it longer. */
@Tag("long")
class FailoverTest extends BrokerTest {
    private static final String SECRET = "secret";

    private final Random random = new Random(1);
    private int sent;

    /** Follows on the first port until a line comes, and then is the primary. It starts as that if its directory is no standby's. */
    public static void main(String[] args) throws IOException {
        Path state = Path.of(args[2]);
        Weir.Builder engine =
                Pipeline.engine(SUMS, KafkaOutput.to(Topic.at(args[1])).sink(SUMS), state);
        Function<Weir.Builder, Weir> starter = Weir.Builder::start;
        if (args[5].equals("standby")) {
            Standby standby = Standby.start(state, AeronLink.listen(address(args[3])), SECRET, System.err::println);
            standby.keepWarm(() -> Pipeline.engine(SUMS, row -> {}, state));
            System.in.read();
            standby.promote();
            starter = builder -> builder.startFrom(standby);
        }
        engine.replicate(AeronLink.toStandby(address(args[4])), SECRET)
                .durability(Weir.Durability.REPLICATED)
                .snapshotEvery(Duration.ofMillis(300));
        try (var input = KafkaInput.open(
                        Topic.at(args[0]), Pipeline.options(FOLLOW).build());
                var weir = starter.apply(engine.source(input.sourceName()))) {
            input.feed(weir, Pipeline.BINDING);
        }
    }

    private static InetSocketAddress address(String port) {
        return new InetSocketAddress(InetAddress.getLoopbackAddress(), Integer.parseInt(port));
    }

    private static int freePort() throws IOException {
        try (var socket = new DatagramSocket(0, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }

    @Test
    @Timeout(7200)
    void failoversLeaveTheRowsOfAnUnbrokenRun() throws Exception {
        int kills = Integer.getInteger("weir.kills", 2);
        String out = name + "-out";
        Topic input = broker.create(name, 1);
        Topic output = broker.create(out, 1);
        int[] ports = {freePort(), freePort()};
        Process[] machines = new Process[2];
        try (var producer = broker.producer(Map.of())) {
            machines[0] = start(0, "primary", input, output, ports);
            for (int kill = 0; kill < kills; kill++) {
                int primary = kill % 2;
                machines[1 - primary] = start(1 - primary, "standby", input, output, ports);
                // One offset may be the marker that aborts the last primary's transaction.
                long before = broker.end(out, 0) + 1;
                await(() -> send(producer) > 0 && (broker.end(out, 0) > before || !machines[primary].isAlive()));
                for (int more = random.nextInt(60); more > 0; more--) {
                    send(producer);
                }
                assertThat(machines[primary].isAlive())
                        .as(Files.readString(dir.resolve("err" + primary)))
                        .isTrue();
                machines[primary].destroyForcibly().waitFor();
                if (kill + 1 < kills) {
                    machines[1 - primary].getOutputStream().close();
                }
            }
        } finally {
            for (Process machine : machines) {
                if (machine != null) {
                    machine.destroyForcibly().waitFor();
                }
            }
        }
        Path last = dir.resolve("state" + kills % 2);
        assertThat(StateDirectory.promote(last)).isEqualTo(kills + 1);
        Pipeline.feed(
                input,
                Pipeline.options(TO_END),
                Pipeline.engine(SUMS, KafkaOutput.to(output).sink(SUMS), last));
        Pipeline.feed(input, Pipeline.options(TO_END), engine(SUMS, "unbroken"));
        assertThat(broker.read(out))
                .isNotEmpty()
                .extracting(ConsumerRecord::value)
                .isEqualTo(rows);
    }

    private Process start(int machine, String role, Topic input, Topic output, int[] ports) throws IOException {
        return TestBroker.java(
                        FailoverTest.class,
                        input.toString(),
                        output.toString(),
                        dir.resolve("state" + machine).toString(),
                        Integer.toString(ports[machine]),
                        Integer.toString(ports[1 - machine]),
                        role)
                .redirectError(dir.resolve("err" + machine).toFile())
                .start();
    }

    private int send(KafkaProducer<String, String> producer) throws Exception {
        Future<?> last = null;
        for (int end = sent + 10; sent < end; sent++) {
            last = producer.send(
                    new ProducerRecord<>(name, event(sent / 10 + random.nextInt(3), "k" + sent % 7, sent)));
        }
        last.get();
        return sent;
    }
}
