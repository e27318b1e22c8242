package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class NetworkOutputTest extends CommandTest {
    private static final String SUMS =
            "SELECT window_start, k AS \"the key\", count(*) AS n, sum(v) AS total, last(note) AS note GROUP BY k, tumble(t, '10s')";
    private static final String KEY = "a b,c=\"d\"\\";

    @Test
    void lineProtocolKeepsTextAsText() throws IOException {
        Path input = file("in.csv", "t,k,v,note", "10,\"a b,c=\"\"d\"\"\\\",1.5,\"x\"\"\ny\"", "11,,,", "20,e,2,z");

        assertThat(weir("run", "--format", "influx", SUMS, input)
                        .succeeds()
                        .out()
                        .lines())
                .containsExactlyInAnyOrder(
                        "query,the\\ key=a\\ b\\,c\\=\"d\"\\\\ n=1i,total=1.5,note=\"x\\\"\\ny\" 10000000000",
                        "query n=1i 10000000000",
                        "query,the\\ key=e n=1i,total=2,note=\"z\" 20000000000");
        weir("run", "--format", "influx", "SELECT k GROUP BY k", input).fails(2, "needs a field");
    }

    @Test
    void victoriaMetricsTakesOurLineProtocol() throws Exception {
        int port = Service.freePort();
        String url = "http://127.0.0.1:" + port;
        long start = Instant.now().getEpochSecond() / 10 * 10 - 60;
        Path input = file("in.jsonl", record(start, "1.5"), record(start + 1, "2"), record(start + 10, "4"));
        try (var store = Service.start(
                dir, port, "victoria-metrics", "-httpListenAddr=127.0.0.1:" + port, "-storageDataPath=data")) {
            weir(
                            "run",
                            "--state",
                            dir.resolve("state"),
                            "COPY (" + SUMS + ") TO '" + url + "/write' (name sums, format influx)",
                            input)
                    .succeeds();

            Child.await(() -> Service.get(url + "/internal/force_flush") != null
                    && Service.get(url + "/api/v1/export?match=sums_total").contains("3.5,4"));
            assertThat(Service.get(url + "/api/v1/export?match=sums_total"))
                    .contains("\"the key\":\"a b,c=\\\"d\\\"\\\\\"", "[" + start + "000," + (start + 10) + "000]");
        }
    }

    @Test
    void thePanelServesEachKeysNewestRow() throws Exception {
        try (Child weir = Child.start(dir, "run", "--ui", "0", "-o", "prometheus:", SUMS)) {
            weir.send(record(0, "1") + "\n" + record(10, "2.5") + "\n" + record(20, "9") + "\n");
            String url = Service.addressAfter("The panel is at", weir) + "metrics";

            Child.await(() -> Service.get(url).contains("} 2.5"));
            assertThat(Service.get(url).lines().filter(line -> line.startsWith("query_")))
                    .containsExactly(
                            "query_n{the_key=\"a b,c=\\\"d\\\"\\\\\"} 1.0",
                            "query_total{the_key=\"a b,c=\\\"d\\\"\\\\\"} 2.5");
        }
    }

    private static String record(long seconds, String value) {
        return "{\"t\":" + seconds + ",\"k\":\"" + KEY.replace("\\", "\\\\").replace("\"", "\\\"") + "\",\"v\":" + value
                + ",\"note\":\"words\"}";
    }
}
