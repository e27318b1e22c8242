package dev.weir.connector.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class RetryTest {
    private final List<String> warnings = new ArrayList<>();
    private final Secrets secrets =
            new Secrets(Map.of("password", "hunter2", "sasl.jaas.config", "Login required password=open sesame;"));
    private final Retry retry = new Retry("db", secrets, IOException.class::isInstance, warnings::add);

    @Test
    void saysOnceThatTheServerIsAwayAndOnceThatItIsBack() {
        var calls = new AtomicInteger();
        int result = retry.forEver(() -> {
            if (calls.incrementAndGet() < 3) {
                throw new IllegalStateException(new IOException("refused hunter2"));
            }
            return 7;
        });
        assertThat(result).isEqualTo(7);
        assertThat(warnings).containsExactly("db is not available, retrying: refused ***", "db is back; catching up");
    }

    @Test
    void aLastingFailureIsThrownAtOnceWithoutPasswordsInItsTrace() {
        var thrown = catchThrowable(() -> retry.forEver(() -> {
            throw new IllegalStateException("bad hunter2", new IllegalArgumentException("no value for 'sesame'"));
        }));
        var trace = new StringWriter();
        thrown.printStackTrace(new PrintWriter(trace));
        assertThat(thrown).hasMessage("db: bad ***: no value for '***'");
        assertThat(trace.toString()).contains("IllegalArgumentException").doesNotContain("hunter2", "sesame");
    }

    @Test
    void givesUpWhenInterrupted() {
        var interrupting = new Retry(
                "db", secrets, e -> true, warning -> Thread.currentThread().interrupt());
        assertThatThrownBy(() -> interrupting.forEver(() -> {
                    throw new IOException("down");
                }))
                .hasMessage("interrupted while waiting for db");
        assertThat(Thread.interrupted()).isTrue();
    }
}
