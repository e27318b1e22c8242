package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class MqttTest extends CommandTest {
    private int port;

    @Test
    void aSessionOutlivesAKillAndARestartOfTheBroker() throws Exception {
        port = Service.freePort();
        Object[] command = {
            "run",
            "--state",
            "state",
            "-o",
            "rows.csv",
            "--rejects",
            "rejects",
            "--dedup",
            "v",
            "SELECT topic, v",
            "mqtt://127.0.0.1:" + port + "/sensors/#"
        };
        try (Service broker = broker()) {
            publish("sensors/kept", "{\"v\":0}", "-r");
            try (Child weir = Child.start(dir, command)) {
                awaitRows(1);
                publish("sensors/a", "{\"v\":1}\n{\"v\":2}");
                publish("other", "{\"v\":99}");
                publish("sensors/b", "nonsense");
                publish("sensors/b", "m v=3");
                awaitRows(4);
            }
            publish("sensors/a", "[{\"v\":4},{\"v\":5}]");
        }
        try (Child weir = Child.start(dir, command)) {
            try (Service broker = broker()) {
                awaitRows(6);
            }
            Child.await(() -> weir.err().contains("is not available"));
            try (Service broker = broker()) {
                publish("sensors/a", "{\n\"v\":6\n}");
                awaitRows(7);
                weir.terminate();
                assertThat(weir.status()).as(weir.err()).isZero();
            }
            assertThat(weir.err()).doesNotContain("forgotten");
        }

        List<String> expected = List.of(
                "sensors/kept,0",
                "sensors/a,1",
                "sensors/a,2",
                "sensors/b,3",
                "sensors/a,4",
                "sensors/a,5",
                "sensors/a,6");
        assertThat(rows()).isEqualTo(expected);
        assertThat(Files.readString(dir.resolve("rejects"))).contains("sensors/b", "nonsense");
        // Another query has to parse the journal's records again, each with its topic.
        List<String> replayed = weir(
                        "replay",
                        "--state",
                        dir.resolve("state"),
                        "--dedup",
                        "",
                        "--rejects",
                        dir.resolve("again"),
                        "SELECT topic, v + 0")
                .succeeds()
                .rows();
        assertThat(replayed).hasSameElementsAs(expected).containsOnlyOnce("sensors/kept,0");
    }

    @Test
    void aBareValueIsCsvOfOneColumn() throws Exception {
        port = Service.freePort();
        try (Service broker = broker()) {
            publish("rooms/1", "21.5", "-r");
            try (Child weir = Child.start(
                    dir,
                    "run",
                    "--columns",
                    "celsius",
                    "-o",
                    "rows.csv",
                    "SELECT topic, celsius * 2",
                    "mqtt://127.0.0.1:" + port + "/rooms/+")) {
                awaitRows(1);
                weir.terminate();

                assertThat(weir.status()).as(weir.err()).isZero();
                assertThat(rows()).containsExactly("rooms/1,43.0");
            }
        }
    }

    private Service broker() throws Exception {
        Path settings = file(
                "broker.conf",
                "listener " + port + " 127.0.0.1",
                "allow_anonymous true",
                "persistence true",
                "user " + System.getProperty("user.name"));
        return Service.start(dir, port, "mosquitto", "-c", settings);
    }

    private void publish(String topic, String message, String... options) throws Exception {
        String[] command = words(
                Service.find("mosquitto_pub"),
                "-h",
                "127.0.0.1",
                "-p",
                port,
                "-q",
                1,
                "-t",
                topic,
                "-m",
                message,
                options);
        assertThat(new ProcessBuilder(command).start().waitFor()).isZero();
    }

    private void awaitRows(int count) throws Exception {
        Child.await(() -> rows().size() >= count);
    }

    private List<String> rows() throws IOException {
        Path file = dir.resolve("rows.csv");
        return Files.exists(file) ? Files.readString(file).lines().skip(1).toList() : List.of();
    }
}
