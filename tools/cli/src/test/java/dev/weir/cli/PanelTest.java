package dev.weir.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class PanelTest extends CommandTest {
    private static final Pattern ADDRESS = Pattern.compile("http://127\\.0\\.0\\.1:[0-9]+/");

    private static URI awaitAddress(Child child) throws Exception {
        Child.await(() -> ADDRESS.matcher(child.err()).find() || !child.process.isAlive());
        Matcher address = ADDRESS.matcher(child.err());
        assertThat(address.find()).as(child.err()).isTrue();
        return URI.create(address.group());
    }

    private static String get(URI panel, String path) throws IOException {
        try (InputStream body = panel.resolve(path).toURL().openStream()) {
            return new String(body.readAllBytes(), UTF_8);
        }
    }

    @Test
    void aRunServesItsFiguresUntilItsInputEnds() throws Exception {
        try (Child run = Child.start(dir, "run", "--ui", "0", COUNTS)) {
            run.send("t,k\n1,a\n12,a\n2,a\n");
            URI panel = awaitAddress(run);
            Child.await(() -> get(panel, "metrics").matches("(?s).*weir_late_events_total\\S* 1\\.0.*"));
            assertThat(get(panel, "health")).isEqualTo("ok\n");
            run.process.getOutputStream().close();

            assertThat(run.out.lines()).hasSize(3);
            assertThat(run.status()).isZero();
        }
    }

    @Test
    void theDemoRunsUntilASignal() throws Exception {
        try (Child demo = Child.start(dir, "demo", "--port", "0")) {
            URI panel = awaitAddress(demo);
            Child.await(() -> get(panel, "api/state").contains("\"fate\":\"counted\""));
            demo.terminate();

            assertThat(demo.status()).isZero();
        }
    }

    @Test
    void aWrongOrTakenPortIsRefusedBeforeAnyFileIsTouched() throws IOException {
        Path input = file("in.csv", "t,k", "1,a");
        weir("run", "--ui", "99999", COUNTS, input).fails(2, "--ui takes a port");
        weir("run", "--ui-host", "gateway", COUNTS, input).fails(2, "needs --ui");
        weir("demo", "--port", "eighty").fails(2, "--port takes a port");
        try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            weir("run", "--ui", taken.getLocalPort(), "--state", dir.resolve("state"), COUNTS, input)
                    .fails(1, "cannot listen on");
            assertThat(dir.resolve("state")).doesNotExist();
        }
    }
}
