package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.StateDirectory;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Two machines take turns as the primary, into one SQLite table. {@code -Dweir.kills=N} makes it longer. */
class FailoverTest extends CommandTest {
    private final Random random = new Random(Long.getLong("weir.seed", 1));
    private final int[] ports = {freePort(), freePort()};
    private int sent;

    private static int freePort() {
        try (var socket = new DatagramSocket(0, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Object[] job(String database) {
        return new Object[] {
            "--output=jdbc:sqlite:" + dir.resolve(database),
            "--table=counts",
            "--delay=1s",
            COUNTS,
            dir.resolve("in.csv")
        };
    }

    private Object[] asPrimary(int machine) {
        return new Object[] {
            "--follow",
            "--replicate=" + ports[1 - machine],
            "--durability=replicated",
            "--snapshot-every=200ms",
            "--retain=100KB",
            job("out.db")
        };
    }

    @Test
    @Timeout(7200)
    void failoversLeaveTheRowsOfAnUnbrokenRun() throws Exception {
        int kills = Integer.getInteger("weir.kills", 3);
        file("in.csv", "t,k");
        send();
        Child[] machines = {Child.start(dir, "run", "--state=state0", asPrimary(0)), null};
        try {
            for (int kill = 0; kill < kills; kill++) {
                Child primary = machines[kill % 2];
                int next = 1 - kill % 2;
                Child standby = Child.start(
                        dir, "standby", "--state=state" + next, "--listen=" + ports[next], "--", asPrimary(next));
                machines[next] = standby;
                Child.await(() -> standby.err().contains("Following")
                        || !standby.process.isAlive()
                        || !primary.process.isAlive());
                for (int more = random.nextInt(150); more > 0; more--) {
                    send();
                    Thread.sleep(10);
                }
                assertThat(primary.process.isAlive()).as(primary.err()).isTrue();
                primary.close();
                weir("promote", dir.resolve("state" + next)).succeeds();
                assertThat(standby.err())
                        .contains("Promoted to term " + (kill + 2))
                        .doesNotContain("warm");
            }
        } finally {
            for (Child machine : machines) {
                if (machine != null) {
                    machine.close();
                }
            }
        }
        weir("run", "--state", dir.resolve("state" + kills % 2), job("out.db")).succeeds();
        weir("run", job("whole.db")).succeeds();
        assertThat(rows("out.db")).isNotEmpty().isEqualTo(rows("whole.db"));
    }

    private void send() throws IOException {
        StringBuilder lines = new StringBuilder();
        for (int end = sent + 100; sent < end; sent++) {
            lines.append(sent / 20 + random.nextInt(3))
                    .append(",k")
                    .append(sent % 7)
                    .append('\n');
        }
        Files.writeString(dir.resolve("in.csv"), lines, StandardOpenOption.APPEND);
    }

    private List<String> rows(String database) throws SQLException {
        List<String> rows = new ArrayList<>();
        try (var connection = DriverManager.getConnection("jdbc:sqlite:" + dir.resolve(database));
                var result = connection
                        .createStatement()
                        .executeQuery("SELECT window_start || k || ' ' || n FROM counts ORDER BY 1")) {
            while (result.next()) {
                rows.add(result.getString(1));
            }
        }
        return rows;
    }

    @Test
    void bothSidesShowTheLagAndAStandbyWithoutARunExitsAtItsPromotion() throws Exception {
        file("in.csv", "t,k", "1,a");
        Path secret = file("secret", "hunter2");
        try (Child standby = Child.start(
                dir, "standby", "--state=state1", "--listen=" + ports[1], "--secret-file", secret, "--ui=0")) {
            String standbys = Service.addressAfter("are at", standby);
            assertThat(Service.get(standbys + "health")).contains("not following", "no primary");
            try (Child primary =
                    Child.start(dir, "run", "--state=state0", "--secret-file", secret, "--ui=0", asPrimary(0))) {
                String primarys = Service.addressAfter("The panel is at", primary);
                for (String side : List.of(primarys, standbys)) {
                    Child.await(() -> Service.get(side + "health").strip().equals("ok\nthe standby lags by 0 records"));
                    assertThat(Service.get(side + "metrics"))
                            .contains("weir_standby_following 1", "weir_term 1", "weir_standby_lag_records");
                }
                weir("promote", dir.resolve("state0")).fails(1, "a primary's already");
                weir("promote", dir.resolve("state1")).succeeds();
                assertThat(standby.status()).isZero();
                send();
                Child.await(() -> Service.get(primarys + "health").contains("commits are waiting"));
                assertThat(primary.err()).doesNotContain("hunter2");
            }
        }
        assertThat(weir("inspect", dir.resolve("state1")).succeeds().out()).contains("primary in term 2");
    }

    @Test
    void wrongUsesAreRefusedBeforeAnythingIsMade() throws IOException {
        Path in = file("in.csv", "t,k", "1,a");
        Path state = dir.resolve("state");
        weir("run", "--replicate=9600", COUNTS, in).fails(2, "--state");
        weir("run", "--state", state, "--durability=replicated", COUNTS, in).fails(2, "--replicate");
        weir("run", "--state", state, "--replicate=9600", "--replica-timeout=1s", COUNTS, in)
                .fails(2, "--durability replicated");
        weir("standby", "--state", state, "--listen=0.0.0.0:9600").fails(2, "--secret-file");
        weir("standby", "--state", state, "--listen=0").fails(2, "port from 1");
        weir("standby", "--state", state, "--listen=9600", "--", "--dealy=1s", COUNTS, in)
                .fails(2, "--delay");
        weir("promote", state).fails(1, "does not exist");
        assertThat(state).doesNotExist();
    }

    @Test
    void afterRetentionAPromotedStandbyBeginsItsFilesWithTheOldestRowThatItCanGive() throws Exception {
        file("in.csv", "t,k");
        Object[] job = {
            "--retain=100KB", "--snapshot-every=50ms", "--roll=1h", "--delay=1s", COUNTS, dir.resolve("in.csv")
        };
        Path own = dir.resolve("own");
        Object[] primary = {"--state", own, "--available-now", "-o", dir.resolve("a-{time}.csv"), job};
        while (!StateDirectory.exists(own) || StateDirectory.canReplay(own)) {
            for (int i = 0; i < 100; i++) {
                send();
            }
            weir("run", primary).succeeds();
        }
        try (Child standby =
                Child.start(dir, "standby", "--state=copy", "--listen=" + ports[1], "--", "-o", "b-{time}.csv", job)) {
            try (Child run = Child.start(dir, "run", "--replicate=" + ports[1], "--durability=replicated", primary)) {
                assertThat(run.status()).as(run.err()).isZero();
            }
            weir("promote", dir.resolve("copy")).succeeds();
            assertThat(standby.status()).as(standby.err()).isZero();
            assertThat(standby.err()).contains("it goes on without them");
        }
        assertThat(dir).isDirectoryContaining("glob:**/b-*.csv");
    }
}
