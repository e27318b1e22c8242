package dev.weir.journal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class CrashSimulationTest {
    @Test
    void keepsItsPromisesThroughCrashesAtAnyPoint() throws IOException {
        long lost = 0;
        long crashesAhead = 0;
        for (long seed = 0; seed < Integer.getInteger("seeds", 500); seed++) {
            try {
                var history = new History(seed);
                lost += history.run();
                crashesAhead += history.crashesAhead;
            } catch (AssertionError | RuntimeException e) {
                throw new AssertionError("Seed " + seed, e);
            }
        }
        assertThat(lost).as("unforced records that power cuts took").isPositive();
        assertThat(crashesAhead).as("crashes while preparing ahead").isPositive();
    }

    @Test
    void oneSeedGivesOneHistory() throws IOException {
        var first = new History(7);
        var second = new History(7);
        assertThat(first.run()).isEqualTo(second.run());
        assertThat(first.disk.ioPoints()).isEqualTo(second.disk.ioPoints());
    }

    @Test
    void aPowerCutAfterACleanCloseTakesNothingHoweverMuchWasUnforced() {
        var disk = new SimulatedDisk(1);
        byte[] megabyte = new byte[1 << 20];
        new SplittableRandom(1).nextBytes(megabyte);
        try (Store store = disk.open(4 << 20)) {
            for (int record = 0; record < 70; record++) {
                store.journal().append(megabyte, megabyte.length);
            }
        }

        disk.cutPower();

        assertThat(disk.verify()).isEmpty();
        try (Store store = disk.open()) {
            assertThat(store.journal().lastSequence()).isEqualTo(70);
        }
    }

    @Test
    void aDeadProcessWritesNoMore() {
        var disk = new SimulatedDisk(1);
        Store dead = disk.open();
        disk.crashAt(2);
        disk.ioPoint();
        assertThatThrownBy(disk::ioPoint).isInstanceOf(SimulatedDisk.Crash.class);
        assertThat(disk.hasCrashed()).isTrue();
        disk.kill();
        assertThatThrownBy(() -> Fixtures.append(dead.journal(), 1)).isInstanceOf(SimulatedDisk.Crash.class);
        dead.close();
        assertThat(disk.read().journal().lastSequence()).isZero();
    }

    /** Random work and crashes. Payloads differ between lives, so a dropped record that came back would show. */
    private static final class History {
        private final SimulatedDisk disk;
        private final SplittableRandom random;
        private final List<byte[]> written = new ArrayList<>();
        private long acknowledged;
        private long promised;
        private long forced;
        private long forcedSnapshot = -1;
        private long lost;
        private long crashesAhead;

        History(long seed) {
            disk = new SimulatedDisk(seed);
            random = new SplittableRandom(~seed);
        }

        long run() throws IOException {
            for (int life = 0; life < 12; life++) {
                disk.crashAt(1 + random.nextInt(random.nextBoolean() ? 12 : 150));
                try {
                    live();
                } catch (SimulatedDisk.Crash crash) {
                    assertThat(disk.hasCrashed()).isTrue();
                }
                if (random.nextBoolean()) {
                    disk.kill();
                } else {
                    disk.cutPower();
                    promised = forced;
                }
                checkWithoutRepair();
            }
            check(disk.open());
            return lost;
        }

        private void live() throws IOException {
            double shareAhead = new double[] {0, 0.1, 0.6}[random.nextInt(3)];
            Journal journal;
            try (Store store = disk.open(400)) {
                journal = store.journal();
                check(store);
                for (int steps = random.nextInt(50); steps > 0; steps--) {
                    work(store);
                    if (random.nextDouble() < shareAhead) {
                        prepareAhead(journal);
                    }
                    if (random.nextInt(20) == 0) {
                        checkBesideWriter(journal);
                    }
                }
            }
            assertThat(disk.segmentSizes().stream().mapToLong(size -> size).sum())
                    .as("the bytes of all files after a clean close")
                    .isEqualTo(journal.sizeBytes());
        }

        private void prepareAhead(Journal journal) {
            try {
                journal.prepareAhead();
            } catch (SimulatedDisk.Crash crash) {
                crashesAhead++;
                throw crash;
            }
        }

        private void checkBesideWriter(Journal journal) {
            checkRecords(journal);
            try (Store outsider = disk.read()) {
                assertThat(outsider.journal().lastSequence()).isEqualTo(journal.lastSequence());
                checkRecords(outsider.journal());
            }
        }

        /** What a crash leaves is no damage to a reader, a check or a salvage. */
        private void checkWithoutRepair() throws IOException {
            if (!written.isEmpty()) {
                // A power cut may tear a snapshot that was not forced.
                assertThat(disk.verify()).allMatch(problem -> problem.startsWith("The snapshot"));
                assertThat(disk.salvageableEnd())
                        .isEqualTo(disk.read().journal().lastSequence())
                        .isGreaterThanOrEqualTo(promised);
            }
        }

        private void work(Store store) {
            Journal journal = store.journal();
            switch (random.nextInt(20)) {
                case 0 -> forced = journal.force();
                case 1 -> journal.retain(random.nextLong(journal.lastSequence() + 2), 600, Long.MAX_VALUE);
                case 2, 3 -> snapshot(store, random.nextBoolean());
                default -> {
                    byte[] payload = new byte[random.nextInt(100)];
                    random.nextBytes(payload);
                    written.add(payload);
                    acknowledged = journal.append(payload, payload.length);
                    promised = acknowledged;
                }
            }
        }

        private void snapshot(Store store, boolean force) {
            long sequence = store.journal().lastSequence();
            if (sequence > Math.max(0, forcedSnapshot)) {
                if (force) {
                    forced = store.journal().force();
                }
                store.snapshots().write("query-1", sequence, force, out -> out.write(payload(sequence)));
                forcedSnapshot = force ? sequence : forcedSnapshot;
            }
        }

        private void check(Store store) throws IOException {
            Journal journal = store.journal();
            long last = journal.lastSequence();
            assertThat(last).isBetween(promised, (long) written.size());
            lost += Math.max(0, acknowledged - last);
            written.subList((int) last, written.size()).clear();
            acknowledged = last;
            promised = last;
            checkRecords(journal);
            Snapshots snapshots = store.snapshots();
            assertThat(forcedSnapshot < 0 || snapshots.isSound("query-1", forcedSnapshot))
                    .isTrue();
            for (long sequence : snapshots.list("query-1")) {
                if (snapshots.isSound("query-1", sequence)) {
                    try (InputStream content = snapshots.read("query-1", sequence)) {
                        assertThat(content.readAllBytes()).isEqualTo(payload(sequence));
                    }
                }
            }
        }

        private void checkRecords(Journal journal) {
            long last = journal.lastSequence();
            try (JournalReader reader = journal.readFrom(journal.firstSequence())) {
                for (long sequence = journal.firstSequence(); sequence <= last; sequence++) {
                    assertThat(reader.next()).isTrue();
                    assertThat(Arrays.copyOf(reader.payload(), reader.length())).isEqualTo(payload(sequence));
                }
            }
        }

        private byte[] payload(long sequence) {
            return written.get((int) sequence - 1);
        }
    }
}
