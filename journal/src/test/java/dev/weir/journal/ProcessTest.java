package dev.weir.journal;

import static dev.weir.journal.Fixtures.readAll;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import net.openhft.chronicle.queue.impl.single.SingleChronicleQueueBuilder;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class ProcessTest {
    private static final List<String> FLAGS = List.of(
            "--add-opens=java.base/java.lang.reflect=ALL-UNNAMED",
            "--add-exports=java.base/sun.nio.ch=ALL-UNNAMED",
            "--add-exports=java.base/jdk.internal.ref=ALL-UNNAMED");

    @TempDir
    Path dir;

    private final List<Process> children = new ArrayList<>();

    @AfterEach
    void killChildren() throws InterruptedException {
        for (Process child : children) {
            child.destroyForcibly().waitFor();
        }
    }

    @Test
    void losesNoAcknowledgedRecordToAKill() throws Exception {
        var random = new SplittableRandom(1);
        for (int run = 0; run < Integer.getInteger("kills", 3); run++) {
            BufferedReader output = start(FLAGS, 500_000).inputReader(UTF_8);
            long acknowledged = 0;
            for (int lines = random.nextInt(1, 30); lines > 0; lines--) {
                acknowledged = Long.parseLong(output.readLine());
            }
            try (Store live = Stores.read(dir)) {
                killChildren();
                assertThat(readAll(live.journal())).isGreaterThanOrEqualTo(acknowledged);
                assertThat(readAll(dir)).isGreaterThanOrEqualTo(live.journal().lastSequence());
            }
            assertThat(Fixtures.verify(dir)).isEmpty();
        }
        long last = readAll(dir);
        Fixtures.write(dir, 10);
        assertThat(readAll(dir)).isEqualTo(last + 10);
    }

    @Test
    void dropsATornLastRecordAndItsSnapshot() throws Exception {
        long end = killAfterAThousandRecords();
        new SnapshotFiles(new FileDisk(), Layout.of(dir), true).write("query-1", 1000, false, out -> {});
        Fixtures.flip(Fixtures.newestSegment(dir), end - 8);
        assertThat(readAll(dir)).isEqualTo(999);
        try (Store store = Stores.open(dir)) {
            assertThat(store.snapshots().list("query-1")).isEmpty();
            Fixtures.append(store.journal(), 5);
        }
        assertThat(readAll(dir)).isEqualTo(1004);
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void refusesDamageBeforeTheLastRecordUnlessTheMachineRestarted() throws Exception {
        long end = killAfterAThousandRecords();
        Fixtures.cut(Fixtures.newestSegment(dir), end / 2);
        assertThatThrownBy(() -> Stores.open(dir)).hasMessageContaining("cut short");

        var disk = new FileDisk();
        Head head = Head.read(disk, Layout.of(dir));
        head.boot(disk.bootId() + 1);
        try (Disk.OpenFile file = disk.open(Layout.of(dir).head())) {
            head.writeTo(file);
        }
        Fixtures.write(dir, 1);
        assertThat(readAll(dir)).isBetween(400L, 600L);
    }

    @Test
    void ignoresChroniclesTableWhenItIsLockedByALivingProcessOrDamaged() throws Exception {
        Fixtures.write(dir, 10);
        try (var queue = SingleChronicleQueueBuilder.binary(dir.resolve("journal"))
                        .build();
                var lock = queue.metaStore().acquireValueFor("chronicle.write.lock")) {
            lock.setVolatileValue(1);
        }
        Fixtures.write(dir, 10);
        Files.writeString(dir.resolve("journal/metadata.cq4t"), "not a table");
        Fixtures.write(dir, 10);
        assertThat(readAll(dir)).isEqualTo(30);
    }

    @Test
    void refusesASecondWriterAndKeepsTheFirstOnesLock() throws Exception {
        try (Store first = Stores.open(dir)) {
            assertThatThrownBy(() -> Stores.open(dir.resolve("journal/.."))).hasMessageContaining("by this process");
            assertThat(run(FLAGS, 1)).contains(dir + " is in use by another process");
            Fixtures.append(first.journal(), 1);
        }
        assertThat(run(FLAGS, 1)).as("no refusal, banner or warning").isEmpty();
        assertThat(readAll(dir)).isEqualTo(2);
    }

    @Test
    void deletingTheLockLetsNoSecondWriterIn() throws Exception {
        try (Store first = Stores.open(dir)) {
            Fixtures.append(first.journal(), 1);
            Files.delete(dir.resolve("lock"));
            assertThat(run(FLAGS, 1)).contains(dir + " is in use by another process");
            Fixtures.append(first.journal(), 1);
        }
        assertThat(run(FLAGS, 1)).isEmpty();
        assertThat(readAll(dir)).isEqualTo(3);
    }

    @Test
    void aWriterThatHasLostEveryLockSaysWhatHappened() throws Exception {
        try (Store first = Stores.open(dir)) {
            Fixtures.append(first.journal(), 1);
            Files.delete(dir.resolve("lock"));
            Files.deleteIfExists(dir.resolve("journal/writer"));
            assertThat(run(FLAGS, 1)).isEmpty();
            assertThatThrownBy(() -> Fixtures.append(first.journal(), 1))
                    .hasMessageContainingAll("another writer", "lock is deleted")
                    .hasMessageNotContaining("Exception");
        }
        assertThat(readAll(dir)).isEqualTo(2);
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void aLimitOnTheSizeOfFilesIsNamedWithTheSizeThatWillDo() throws Exception {
        Fixtures.write(dir, 10);
        for (int kilobytes : new int[] {10, 1000, 61 << 10}) {
            assertThat(runWithFilesUpTo(kilobytes))
                    .hasLineCount(1)
                    .contains("62 MB", "ulimit -f")
                    .doesNotContain("Exception");
        }
        assertThat(runWithFilesUpTo(62 << 10)).endsWith("5000\n");
        assertThat(readAll(dir)).isEqualTo(5010);
    }

    @Test
    void namesEveryMissingFlag() throws Exception {
        assertThat(run(List.of(), 1)).hasLineCount(1).contains("java.lang.reflect", "sun.nio.ch", "jdk.internal.ref");
        assertThat(dir).isEmptyDirectory();
    }

    /** Returns where the records end in their file. */
    private long killAfterAThousandRecords() throws Exception {
        assertThat(start(FLAGS, 1000).inputReader(UTF_8).readLine()).isEqualTo("1000");
        killChildren();
        try (Store store = Stores.read(dir)) {
            return store.journal().sizeBytes() - Documents.PREFIX_BYTES;
        }
    }

    private String runWithFilesUpTo(int kilobytes) throws IOException {
        // The shell counts blocks of 512 bytes.
        return run(FLAGS, 5000, "sh", "-c", "ulimit -f " + 2 * kilobytes + " && exec \"$@\"", "sh");
    }

    private String run(List<String> flags, long records, String... launcher) throws IOException {
        Process child = start(flags, records, launcher);
        child.getOutputStream().close();
        return new String(child.getInputStream().readAllBytes(), UTF_8);
    }

    private Process start(List<String> flags, long records, String... launcher) throws IOException {
        var command = new ArrayList<>(List.of(launcher));
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(flags);
        if (Runtime.version().feature() >= 24) {
            command.addAll(List.of("--enable-native-access=ALL-UNNAMED", "--sun-misc-unsafe-memory-access=allow"));
        }
        command.addAll(List.of("-XX:TieredStopAtLevel=1", "-cp", System.getProperty("java.class.path")));
        command.addAll(List.of(ChildWriter.class.getName(), dir.toString(), Long.toString(records)));
        var builder = new ProcessBuilder(command).redirectErrorStream(true);
        builder.environment().remove("JAVA_TOOL_OPTIONS");
        Process child = builder.start();
        children.add(child);
        return child;
    }
}
