package dev.weir.cli;

import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class ProcessTest extends CommandTest {
    @Test
    void aSlowPipeGetsEachRowAsItsWindowClosesAndSigtermClosesNone() throws Exception {
        try (var child = Child.start(dir, "run", COUNTS)) {
            child.send("t,k\n1,a\n10,b\n");
            assertThat(child.out.readLine()).isEqualTo("window_start,k,n");
            assertThat(child.out.readLine()).isEqualTo("1970-01-01T00:00:00Z,a,1");
            child.send("20,c\n");
            assertThat(child.out.readLine()).isEqualTo("1970-01-01T00:00:10Z,b,1");
            child.terminate();
            assertThat(child.status()).isEqualTo(143);
            assertThat(child.out.readLine()).isNull();
            assertThat(child.err()).contains("3 events, 2 rows", "Stopped");
        }
    }

    @Test
    void aFollowedFileHoldsItsStateUntilSigtermAndThenResumes() throws Exception {
        Path in = file("in.csv", "t,k", "1,a", "10,a");
        Path out = dir.resolve("out.csv");
        Object[] command = {"run", "--state", dir.resolve("state"), "--output", out, COUNTS, in};
        try (var child = Child.start(dir, command, "--follow")) {
            Child.await(() -> Files.exists(out) && Files.readAllLines(out).size() == 2);
            weir(command).fails(1, "state", "process");
            assertThat(weir("replay", "--state", dir.resolve("state"))
                            .succeeds()
                            .out())
                    .isEqualTo(Files.readString(out));
            child.terminate();
            assertThat(child.status()).as(child.err()).isZero();
        }
        assertThat(Files.readAllLines(out)).hasSize(2);
        Files.writeString(in, "11,a\n", APPEND);
        weir(command).succeeds();
        assertThat(out).hasContent(weir("run", COUNTS, in).out());
    }

    @Test
    void aClosedPipeEndsTheRunQuietly() throws Exception {
        Object[][] endless = {{"run", "SELECT value", "rate:10000"}, {"generate", "views", "--events=1000000000"}};
        for (Object[] command : endless) {
            try (var child = Child.start(dir, command)) {
                assertThat(child.out.readLine()).isNotNull();
                child.out.close();
                assertThat(child.status()).isZero();
                assertThat(child.err()).isEmpty();
            }
        }
    }

    @Test
    void runningOutOfMemoryGivesAPlainMessage() throws Exception {
        Object[] command = {
            "run", "--max-memory=10GB", "--trigger=end", "SELECT value, sum(value) GROUP BY value", "rate:100000000"
        };
        try (var child = new Child(dir, "48m", command)) {
            assertThat(child.status()).isEqualTo(1);
            assertThat(child.err()).contains("out of memory", "-Xmx").doesNotContain("\tat ");
        }
    }
}
