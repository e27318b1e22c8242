package dev.weir.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OrderRateCheckTest {
    @TempDir
    Path temporary;

    @Test
    void theEleventhOrderInASecondIsRefusedEvenAcrossARestart() throws Exception {
        assertThat(run("1000 a\n".repeat(9) + "1100 b\n")).hasSize(10).allMatch(line -> line.endsWith(" sent"));
        assertThat(run("1500 a\n1900 a\n1950 b\n2000 a\n"))
                .containsExactly("1500 a sent", "1900 a refused", "1950 b sent", "2000 a sent");
    }

    private List<String> run(String orders) throws IOException, InterruptedException {
        Process process = Programs.start(
                OrderRateCheck.class, temporary, temporary.resolve("state").toString());
        try (OutputStream in = process.getOutputStream()) {
            in.write(orders.getBytes(StandardCharsets.UTF_8));
        }
        String printed = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertThat(process.waitFor()).isZero();
        return printed.lines().toList();
    }
}
