package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class StreamsTest extends CommandTest {
    private static final String AS_OF = "SELECT l.v, r.v AS quote FROM l ASOF LEFT JOIN r ON l.k = r.k AND l.t >= r.t";
    private static final String LATEST = "SELECT l.v, r.v AS quote FROM l LATEST LEFT JOIN r ON l.k = r.k";

    private Object[] streams(String lefts, String rights) throws IOException {
        return new Object[] {
            "--stream=l=" + file("l.csv", ("t,k,v " + lefts).split(" ")),
            "--stream=r=" + file("r.csv", ("t,k,v " + rights).split(" "))
        };
    }

    @Test
    void theLeastNextRecordGoesFirstAndOfEqualOnesThatOfTheStreamNamedFirst() throws IOException {
        Object[] streams = streams("1,a,1 5,a,2 6,a,3 9,a,4", "2,a,10 5,a,20 8,a,30 10,a,40");

        assertThat(weir("run", "--time=t", streams, LATEST).succeeds().rows())
                .containsExactly("1,", "2,10", "3,20", "4,30");
        assertThat(weir("run", "--time=t", streams[1], streams[0], LATEST)
                        .succeeds()
                        .rows())
                .containsExactly("1,", "2,20", "3,20", "4,30");
        weir("run", streams, LATEST).fails(2, "LATEST JOIN", "--time l=COL");
    }

    @Test
    void aRecordFromTheFutureDoesNotHoldItsStreamUp() throws IOException {
        Object[] streams = streams("3,a,1 5,a,2", "2,a,10 9000000000,a,99 4,a,20");

        assertThat(weir("run", "--time=t", streams, LATEST).succeeds().rows()).containsExactly("1,10", "2,20");
    }

    @Test
    void longFilesGiveTheRowsOfAnExactMerge() throws IOException {
        var random = new SplittableRandom(1);
        List<String> lefts = new ArrayList<>();
        List<String> rights = new ArrayList<>();
        List<String> expected = new ArrayList<>();
        Map<Integer, String> quotes = new HashMap<>();
        for (int time = 1; time < 80_000; time++) {
            int key = random.nextInt(20);
            if (random.nextBoolean()) {
                rights.add(time + "," + key + "," + time);
                quotes.put(key, "" + time);
            } else {
                lefts.add(time + "," + key + "," + time);
                expected.add(time + "," + quotes.getOrDefault(key, ""));
            }
        }
        Object[] streams = streams(String.join(" ", lefts), String.join(" ", rights));

        assertThat(weir("run", "--max-memory=2MB", streams, AS_OF).succeeds().rows())
                .isEqualTo(expected);
        assertThat(weir("run", "--time=t", streams, LATEST).succeeds().rows()).isEqualTo(expected);
    }

    @Test
    void aStreamHasItsOwnDelayAndTheFiguresAreSummed() throws IOException {
        Object[] streams = streams("5,a,1 4,a,2 9,a,3", "3,a,10 2,b,20 7,a,30");
        Path stats = dir.resolve("stats.json");
        Path rejects = dir.resolve("rejects.jsonl");

        Result result =
                weir("run", "--delay=1s", "--delay=r=0", "--stats", stats, "--rejects", rejects, streams, AS_OF);

        assertThat(result.succeeds().rows()).containsExactlyInAnyOrder("1,10", "2,10", "3,30");
        assertThat(result.err()).contains("1 late event", "for every stream");
        assertThat(stats).content().contains("\"events\": 6, \"late\": 1,");
        assertThat(rejects).content().contains("r.csv\",\"line\":3").hasLineCount(1);
    }

    @Test
    void aStreamIsReadAndDeduplicatedInItsOwnWay() throws IOException {
        Path lefts = file("l.csv", "t,k,v", "2024-01-02 10:00:00,a,1", "2024-01-02 10:00:00,a,1");
        Path rights = file("r.txt", "02.01.2024 10:59#a#10", "02.01.2024 11:01#a#20");
        Object[] own = {
            "--columns=r=t,k,v",
            "--delimiter=r=#",
            "--time-format=r=dd.MM.yyyy HH:mm",
            "--zone=r=Europe/Paris",
            "--dedup=l=v"
        };

        assertThat(weir("run", own, "--stream=l=" + lefts, "--stream=r=" + rights, AS_OF)
                        .succeeds()
                        .rows())
                .containsExactly("1,10");
    }

    @Test
    void aStreamTakesSeveralInputsAndAFileFeedsSeveralStreams() throws IOException {
        Path first = file("1.csv", "t,k,v", "1,a,1");
        Path second = file("2.csv", "t,k,v", "2,a,2");

        assertThat(weir("run", "--stream=l=" + first, "--stream=r=" + first, "--stream=l=" + second, AS_OF)
                        .succeeds()
                        .rows())
                .containsExactly("1,1", "2,1");
    }

    @Test
    void forgetAfterBoundsAJoin() throws IOException {
        assertThat(weir("run", "--forget-after=2s", streams("2,a,1 9,a,2", "1,a,10"), AS_OF)
                        .succeeds()
                        .rows())
                .containsExactly("1,10", "2,");
    }

    @Test
    void wrongDeclarationsAreRefused() throws IOException {
        Object[] streams = streams("1,a,1", "1,a,2");
        Path other = file("x.csv", "t,k,v");

        weir("run", "--stream", other, AS_OF).fails(2, "--stream takes NAME=INPUT");
        weir("run", streams, "--delay=rr=1s", AS_OF).fails(2, "No --stream is named rr");
        weir("run", streams, "--delay=r=1s", "--delay=r=2s", AS_OF).fails(2, "--delay is given twice for r");
        weir("run", streams, "--stream=x=" + other, AS_OF).fails(2, "no query reads x");
        weir("run", streams, "--lookup=r=" + other, AS_OF).fails(2, "both a --stream and a --lookup");
        weir("run", "--stream=l=-", "--stream=r=-", AS_OF).fails(2, "standard input can be named only once");
        weir("run", streams, "--output", dir.resolve("r.csv"), AS_OF).fails(2, "is also an input");
    }

    @Test
    void aJoinThatWaitsSaysForWhatAndGoesOnAfterARestart() throws IOException {
        Path state = dir.resolve("state");
        Object[] run = {"run", "--state", state, streams("2,a,1 9,a,2", "1,a,10 3,a,20"), AS_OF};

        Result first = weir(run, "--available-now").succeeds();
        assertThat(first.rows()).containsExactly("1,10");
        assertThat(first.err()).contains("is waiting for the stream r");
        assertThat(weir("reconcile", "--state", state).succeeds().rows()).isEmpty();
        weir(run, "--delay=r=1s").fails(1, "--delay=r was the default, and is now 1s");

        Files.writeString(dir.resolve("r.csv"), "8,a,30\n7,a,40\n", StandardOpenOption.APPEND);
        Result second = weir(run).succeeds();
        assertThat(second.rows()).containsExactly("2,30");
        assertThat(second.err()).contains("6 events").doesNotContain("waiting");
    }

    @Test
    void theStateCommandsKnowTheStreams() throws IOException {
        Path state = dir.resolve("state");
        weir("run", "--state", state, "--delay=l=1s", streams("2,a,1 7,a,2", "1,a,10 8,a,30 6,a,20"), AS_OF)
                .succeeds();

        assertThat(weir("replay", "--state", state).succeeds().rows()).containsExactly("1,10", "2,10");
        assertThat(weir("replay", "--state", state, "--delay=r=2s").succeeds().rows())
                .containsExactly("1,10", "2,20");
        assertThat(weir("replay", "--state", state, "SELECT sum(t) FROM r")
                        .succeeds()
                        .rows())
                .containsExactly("closed,15");
        assertThat(weir("reconcile", "--state", state).fails(1, "differs").rows())
                .containsExactly("live,2,10", "batch,2,20");
        weir("lateness", "--state", state).fails(2, "--stream NAME", "'l', 'r'");
        assertThat(weir("lateness", "--state", state, "--stream=r", "--json")
                        .succeeds()
                        .out())
                .startsWith("{\"events\":3,\"out_of_order\":1,");
        assertThat(weir("inspect", state).succeeds().out()).contains("stream l", "stream r");
        assertThat(weir("dump", state).succeeds().out()).contains("stream=\"r\"");
        weir("verify", state).succeeds();
    }

    @Test
    void aStreamThatNeverSentIsNamedAsWaitedForUntilItIsIdle() throws Exception {
        file("l.csv", "t,k,v", "1,a,1", "2,a,2");
        Files.createFile(dir.resolve("r.csv"));
        Object[] run = {"run", "--follow", "--stream=l=l.csv", "--stream=r=r.csv", AS_OF};

        try (var child = Child.start(dir, run, "--ui=0")) {
            Child.await(() -> child.err().contains("The panel is at "));
            URI panel = URI.create(child.err().replaceAll("(?s).*The panel is at (\\S+).*", "$1"));
            Child.await(() ->
                    get(panel.resolve("/metrics")).contains("weir_join_waiting{query=\"query\",stream=\"r\"} 1.0"));
            assertThat(get(panel.resolve("/api/state"))).contains("\"waitingFor\":\"r\"");
        }
        try (var child = Child.start(dir, run, "--idle=r=100ms", "--output=out.csv")) {
            Path out = dir.resolve("out.csv");
            Child.await(() -> Files.exists(out) && Files.readString(out).equals("v,quote\n1,\n"));
            child.terminate();
            assertThat(child.status()).isZero();
        }
    }

    private static String get(URI uri) throws IOException {
        try (InputStream in = uri.toURL().openStream()) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        }
    }
}
