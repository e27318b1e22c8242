package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class LatenessTest extends CommandTest {
    @Test
    void measuresEachSourceOnItsOwn() throws IOException {
        Path a = file("a.csv", "t", "1", "13", "9.5", "13", "12", "when");
        Path b = file("b\".csv", "t", "2", "4");
        var json = weir("lateness", "--time", "t", "--json", a, b).succeeds();
        assertThat(json.out())
                .startsWith("{\"events\":8,\"out_of_order\":2,\"max_lateness_ms\":3500,\"without_time\":1")
                .contains("b\\\".csv\",\"events\":2,\"out_of_order\":0");
        assertThat(json.err()).contains("line 7", "when");
        assertThat(weir("lateness", "--time", "t", "--window", "10s", a, b)
                        .succeeds()
                        .out())
                .contains("a.csv: 6 events, 2 out of order", "the worst by 3500ms", "█", "none out of order")
                .contains("Recommended: --delay 3001ms");
    }

    @Test
    void predictsExactlyWhatRunsDrop() throws IOException {
        Path second = Files.move(trades(3000, "--disorder=400ms", "--seed=2"), dir.resolve("second.csv"));
        Object[] inputs = {trades(5000, "--disorder=3s"), second, "--zone=+00:00:01"};
        String json = weir("lateness", "--time=timestamp", "--window=2s", "--json", inputs)
                .succeeds()
                .out();
        var choices = Pattern.compile("\"delay_ms\":([\\d.]+),\"dropped\":(\\d+)")
                .matcher(json)
                .results()
                .toList();
        assertThat(choices).hasSizeGreaterThan(5);
        Path stats = dir.resolve("stats.json");
        for (var choice : choices) {
            String delay = "--delay=" + choice.group(1) + "ms";
            weir("run", delay, "--stats", stats, "SELECT count(*) GROUP BY tumble(timestamp, '2s')", inputs)
                    .succeeds();
            assertThat(stats).content().as(delay).contains("\"late\": " + choice.group(2) + ",");
        }
    }

    @Test
    void aJournalGivesWhatItsInputGave() throws IOException {
        Path in = trades(2000, "--disorder=3s");
        Path state = dir.resolve("state");
        weir("run", "--state", state, "--delay=1s", "--dedup=id", CANDLES, in).succeeds();
        assertThat(weir("lateness", "--window=1s", "--state", state).succeeds().out())
                .isEqualTo(
                        weir("lateness", "--window=1s", "--time=timestamp", in).out());
    }

    @Test
    void aWrongTimeColumnIsNamed() throws IOException {
        Path in = file("in.csv", "time,k", "1,a");
        weir("lateness", in).fails(2, "--time");
        weir("lateness", "--time=tim", in).fails(2, "time");
        weir("lateness", "--time=k", in).fails(1, "line 2", "'a'");
    }
}
