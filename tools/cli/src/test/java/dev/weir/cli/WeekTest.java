package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.StateDirectory;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A gateway lives a week in one directory, with retention on. Each day changes its command, and is killed before it is through. */
@Tag("long")
class WeekTest extends CommandTest {
    private static final int DAYS = 7;
    private static final int SECONDS_A_DAY = 6005;
    private static final int FEES_FROM = 1;
    private static final int BACKFILL_FROM = 2;
    private static final int DELAY_FROM = 3;
    private static final int WHERE_FROM = 4;
    private static final int RETIRED_FROM = 5;

    private final Map<String, List<String>> shipped =
            new TreeMap<>(Map.of("sums", new ArrayList<>(), "fees", new ArrayList<>(), "rejects", new ArrayList<>()));

    // The model: sums by the first second of their windows.
    private final TreeMap<Long, Long> sums = new TreeMap<>();
    private final TreeMap<Long, Long> fees = new TreeMap<>();
    private int bad;

    @Test
    void theRowsAreThoseOfAModel() throws Exception {
        for (String folder : List.of("north", "south", "sums", "fees", "rejects")) {
            Files.createDirectory(dir.resolve(folder));
        }
        for (int day = 0; day < DAYS; day++) {
            Object[] command = command(day);
            feed(day, 0);
            long before = writtenFiles();
            try (Child run = Child.start(dir, command, "--follow")) {
                Child.await(() -> writtenFiles() > before + 3 || !run.process.isAlive());
                assertThat(run.process.isAlive()).as(run.err()).isTrue();
            }
            ship(false);
            feed(day, 1);
            weir(command, "--available-now").succeeds();
            // The next change then finds a directory that was not closed cleanly.

            try (Child run = Child.start(dir, command, "--follow")) {
                Child.await(() -> !StateDirectory.isSettled(dir.resolve("state")) || !run.process.isAlive());
                assertThat(run.process.isAlive()).as(run.err()).isTrue();
            }
        }
        weir(command(DAYS - 1)).succeeds();
        ship(true);

        assertThat(StateDirectory.canReplay(dir.resolve("state"))).isFalse();
        assertThat(shipped.get("sums")).isEqualTo(rows(sums));
        assertThat(shipped.get("fees")).hasSizeGreaterThan((DAYS - BACKFILL_FROM) * SECONDS_A_DAY / 10 + 10);
        assertThat(rows(fees)).endsWith(shipped.get("fees").toArray(String[]::new));
        assertThat(shipped.get("rejects"))
                .filteredOn(line -> !line.contains("\"query\":\"fees\""))
                .hasSize(bad);
        assertThat(weir("inspect", dir.resolve("state")).out())
                .contains(
                        "'fees' is new",
                        "delay: was 0, now 30s",
                        "'sums' changes, and keeps its state",
                        "south' is dropped");
        assertThat(weir("verify", dir.resolve("state")).succeeds().out()).contains("sound");
        List<String> replayed = weir("replay", "--state", dir.resolve("state"), "--query=sums", "--rejects=/dev/null")
                .succeeds()
                .rows();
        assertThat(replayed).hasSizeGreaterThan(100);
        assertThat(rows(sums)).endsWith(replayed.toArray(String[]::new));
    }

    private Object[] command(int day) {
        String script = copy("sums", "sum(v)", day < WHERE_FROM ? "" : "WHERE k = 'a'")
                + (day < BACKFILL_FROM ? "" : copy("fees", "coalesce(sum(fee), 0)", ""));
        return new Object[] {
            "run",
            "--state",
            dir.resolve("state"),
            "--retain=256KB",
            "--roll=1KB",
            "--rejects",
            dir.resolve("rejects/{time}.jsonl"),
            "--evolve",
            "--backfill",
            "--delay=" + (day < DELAY_FROM ? "0" : "30s"),
            script,
            dir.resolve("north"),
            day < RETIRED_FROM ? new Object[] {dir.resolve("south")} : new Object[0]
        };
    }

    private String copy(String name, String column, String where) {
        return "COPY (SELECT window_start, " + column + " AS n " + where + " GROUP BY tumble(t, '10s')) TO '"
                + dir.resolve(name + "/{time}.csv") + "' (name " + name + ");";
    }

    /** Half a day of each venue. Once the delay allows it, some events come 20 seconds late. */
    private void feed(int day, int half) throws IOException {
        long from = (long) day * SECONDS_A_DAY + half * (SECONDS_A_DAY / 2L);
        long to = half == 0 ? from + SECONDS_A_DAY / 2 : (day + 1L) * SECONDS_A_DAY;
        for (String venue : day < RETIRED_FROM ? List.of("north", "south") : List.of("north")) {
            List<String> lines = new ArrayList<>(List.of(day < FEES_FROM ? "t,k,v" : "t,k,fee,v"));
            for (long second = from; second < to; second++) {
                long time = day >= DELAY_FROM && second % 50 == 0 && second > from + 50 ? second - 20 : second;
                String key = second % 3 == 0 ? "a" : "b";
                lines.add(time + "," + key + (day < FEES_FROM ? "" : "," + second % 7) + "," + second);
                if (day < WHERE_FROM || key.equals("a")) {
                    sums.merge(time / 10 * 10, second, Long::sum);
                }
                fees.merge(time / 10 * 10, day < FEES_FROM ? 0 : second % 7, Long::sum);
                if (second % 100 == 1) {
                    lines.add("cut,off");
                    bad++;
                }
            }
            Files.write(dir.resolve(venue).resolve(day + "-" + half + ".csv"), lines);
        }
    }

    private long writtenFiles() {
        return dir.resolve("sums").toFile().list().length;
    }

    private void ship(boolean all) throws IOException {
        for (var output : shipped.entrySet()) {
            output.getValue().addAll(RollingTest.ship(dir.resolve(output.getKey()), all));
        }
    }

    private static List<String> rows(Map<Long, Long> windows) {
        return windows.entrySet().stream()
                .map(row -> Instant.ofEpochSecond(row.getKey()) + "," + row.getValue())
                .toList();
    }
}
