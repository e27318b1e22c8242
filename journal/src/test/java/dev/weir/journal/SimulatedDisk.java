package dev.weir.journal;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/**
 * A state directory in memory, under the real checksum, sequence, retention and recovery code. One seed gives one
 * history. For one thread.
 *
 * <pre>
 * var disk = new SimulatedDisk(seed);
 * disk.crashAt(17);
 * try (Store store = disk.open()) {
 *     ...
 * } catch (SimulatedDisk.Crash crash) {
 *     disk.cutPower();   // or disk.kill()
 * }
 * Store recovered = disk.open();
 * </pre>
 */
public final class SimulatedDisk {
    /** The death of the process. An error, so that no handler of I/O failures outlives it. */
    public static final class Crash extends Error {
        Crash(String message) {
            super(message);
        }
    }

    private static final int SEGMENT_BYTES = 4096;
    private static final Layout LAYOUT = Layout.of(Path.of("simulated"));

    private final SplittableRandom random;
    private final SimulatedFiles files = new SimulatedFiles();
    private SimulatedProcess process;
    private long boot = 1;
    private long ioPoints;
    private long crashPoint;
    private long nowNanos;
    private boolean locked;

    public SimulatedDisk(long seed) {
        random = new SplittableRandom(seed);
        process = new SimulatedProcess(this, files, random, boot);
    }

    /** Opens for writing, and so recovers, which has I/O points of its own. Files roll at 4 KB. */
    public Store open() {
        return open(SEGMENT_BYTES);
    }

    public Store open(int segmentBytes) {
        SimulatedProcess owner = process;
        owner.requireAlive();
        if (locked) {
            throw new JournalException("The state directory " + LAYOUT.root() + " is in use by this process");
        }
        try {
            Store store = WritableStore.open(owner, LAYOUT, segmentBytes, () -> locked = false);
            locked = true;
            return new SimulatedStore(store, owner);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** An empty directory whose journal begins at this record. */
    public static SimulatedDisk startingAt(long seed, long firstSequence) {
        var disk = new SimulatedDisk(seed);
        try {
            Head.create(disk.process, LAYOUT, firstSequence);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return disk;
    }

    /** Opens for reading only, as {@link Stores#read} does. Reading has no I/O points. */
    public Store read() {
        try {
            return new SimulatedStore(ReadOnlyStore.open(process, LAYOUT), process);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** As {@link Stores#verify}. */
    public List<String> verify() {
        try {
            return Verifier.verify(process, LAYOUT, Fixtures.ANY_PAYLOAD);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The size of each segment's file, oldest first. */
    List<Long> segmentSizes() throws IOException {
        var sizes = new ArrayList<Long>();
        for (int segment : Layout.segmentNumbers(process.list(LAYOUT.journal()))) {
            sizes.add(process.size(LAYOUT.segment(segment)));
        }
        return sizes;
    }

    /** The last record that a salvage would keep. */
    long salvageableEnd() throws IOException {
        return Salvage.findEnd(process, LAYOUT, Salvage.findStart(process, LAYOUT), Fixtures.ANY_PAYLOAD);
    }

    /** The writes, forces, renames and deletions so far, through all crashes. */
    public long ioPoints() {
        return ioPoints;
    }

    /**
     * Makes the n-th I/O point from now, counted from 1, tear its write and throw a {@link Crash}. So does all I/O after
     * it, except closing a store, until {@link #kill} or {@link #cutPower}.
     */
    public void crashAt(long n) {
        if (n < 1) {
            throw new IllegalArgumentException("I/O points are counted from 1, not " + n);
        }
        crashPoint = ioPoints + n;
    }

    /** An I/O point of the caller's, such as a simulated sink's, counted and crashed along with the disk's. */
    public void ioPoint() {
        process.perform(() -> {});
    }

    public boolean hasCrashed() {
        return process.isDead();
    }

    /** Ends the process, crashed or not: its completed writes stay. Disarms {@link #crashAt}. Old stores stay dead. */
    public void kill() {
        process.die();
        process = new SimulatedProcess(this, files, random, boot);
        crashPoint = 0;
        locked = false;
    }

    /** As {@link #kill}, and each unforced sector, file size and directory entry may or may not have been kept. */
    public void cutPower() {
        files.cutPower(random);
        boot++;
        kill();
    }

    /** Ages the files, for retention. */
    public void elapse(long nanos) {
        nowNanos += nanos;
    }

    long nowNanos() {
        return nowNanos;
    }

    boolean countPointAndCheckForCrash() {
        return ++ioPoints == crashPoint;
    }

    /** A dead process closes nothing, and its closing must not hide the crash. */
    private record SimulatedStore(Store store, SimulatedProcess owner) implements Store {
        @Override
        public Journal journal() {
            return store.journal();
        }

        @Override
        public Snapshots snapshots() {
            return store.snapshots();
        }

        @Override
        public void close() {
            if (!owner.isDead()) {
                store.close();
            }
        }
    }
}
