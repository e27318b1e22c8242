package dev.weir.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.weir.Row;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TelemetryGatewayTest {
    private static final long START_MILLIS = 1_704_205_800_000L;

    @Test
    void countsEachReportOnceAndServesItsFigures(@TempDir Path directory) throws Exception {
        List<Row> sessions = new ArrayList<>();
        TelemetryGateway gateway = new TelemetryGateway(directory, 0, row -> sessions.add(row.copy()));
        try (gateway) {
            for (int request = 1; request <= 200; request++) {
                gateway.onReport(START_MILLIS + request, "phone", request, "login", request);
                gateway.onReport(START_MILLIS + request, "phone", request, "login", request);
            }
            gateway.onReport(START_MILLIS + 120_000, "tablet", 1, "search", 5);
            try (InputStream metrics =
                    gateway.panel().resolve("/metrics").toURL().openStream()) {
                assertThat(new String(metrics.readAllBytes(), UTF_8)).contains("weir_");
            }
        }

        assertThat(sessions)
                .singleElement()
                .satisfies(session ->
                        assertThat(session.get(TelemetryGateway.REQUESTS)).isEqualTo(200));
        assertThat(gateway.latencies()).hasSize(12).allSatisfy(window -> {
            assertThat(window.get(TelemetryGateway.REQUESTS)).isEqualTo(200);
            assertThat(window.get(TelemetryGateway.P99)).isCloseTo(198, withinPercentage(1));
        });
    }
}
