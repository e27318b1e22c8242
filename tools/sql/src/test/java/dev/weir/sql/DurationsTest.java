package dev.weir.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.time.Duration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DurationsTest {
    @ParameterizedTest
    @CsvSource({
        "250ms, PT0.25S",
        "9h30m, PT9H30M",
        "10 minutes, PT10M",
        "0, PT0S",
        "-1h 30min, PT-1H-30M",
        "1.5s, PT1.5S",
        "1w, PT168H",
        "2 DAYS, PT48H",
        "7us3ns, PT0.000007003S"
    })
    void reads(String text, Duration expected) {
        assertThat(Durations.parse(text)).isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "-", "5", "s", "1 month", "1h30", "1s-1s", "0.5ns", "300000d", "1e3s"})
    void refusesAndQuotes(String text) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Durations.parse(text))
                .withMessageContaining("'" + text + "'");
    }
}
