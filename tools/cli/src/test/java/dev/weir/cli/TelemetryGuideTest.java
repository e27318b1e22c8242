package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Runs the commands of the telemetry guide, with a real Prometheus. Only the ports differ. */
@Tag("long")
class TelemetryGuideTest extends CommandTest {
    @Test
    void theGuideLeadsToRatesAPercentileAndAnAlert() throws Exception {
        Service.find("prometheus");
        String page = Files.readString(Path.of("../../docs/telemetry.md"));
        String script = Pattern.compile("(?s)```sh\n(.*?)```")
                .matcher(page)
                .results()
                .map(block -> block.group(1))
                .collect(Collectors.joining());
        for (String port : List.of("8086", "8080", "9000", "9090", "9999")) {
            script = script.replaceAll("\\b" + port + "\\b", Integer.toString(Service.freePort()));
        }
        Path guide = Files.writeString(
                dir.resolve("guide.sh"),
                "set -e\ncommand=(\"$@\")\nweir() { exec \"${command[@]}\" \"$@\"; }\n" + script + "wait\n");

        try (Child shell = Child.inShell(dir, "exec bash " + guide + " \"$@\" >printed")) {
            try {
                assertThat(shell.status()).as(shell.err()).isZero();
            } finally {
                shell.process.descendants().forEach(ProcessHandle::destroyForcibly);
            }
        }

        assertThat(Files.readString(dir.resolve("printed")))
                .containsPattern("rates_per_second\\{job=\"prometheus\"} \\d")
                .containsPattern("scrapes_p99\\{job=\"prometheus\"} \\d")
                .contains("{\"job\":\"checkout\",\"failures\":");
    }
}
