package dev.weir.journal;

import static dev.weir.journal.Fixtures.append;
import static dev.weir.journal.Fixtures.readAll;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Real files under an appender that reports what a full disk would, since filling one takes a privileged mount. */
class FullDiskTest {
    @TempDir
    Path dir;

    private long freeBytes = Long.MAX_VALUE;
    private boolean pageFault;

    @Test
    void refusesAheadOfTimeAndGoesOnOnceThereIsRoom() throws IOException {
        try (Store store = open()) {
            append(store.journal(), 10);
            freeBytes = 1000;
            assertThatThrownBy(() -> append(store.journal(), 20_000))
                    .isInstanceOf(JournalException.class)
                    .hasMessageContaining("is full: 1000 bytes are free");
            long last = readAll(store.journal());
            freeBytes = Long.MAX_VALUE;
            append(store.journal(), 10);
            assertThat(readAll(store.journal())).isEqualTo(last + 10);
        }
        assertThat(Fixtures.verify(dir)).isEmpty();
    }

    @Test
    void stopsAtAFaultInAMappedPageAndRecovers() throws IOException {
        try (Store store = open()) {
            append(store.journal(), 10);
            pageFault = true;
            assertThatThrownBy(() -> append(store.journal(), 1))
                    .isInstanceOf(JournalException.class)
                    .hasMessageContaining("the disk is full");
            pageFault = false;
            assertThatThrownBy(() -> append(store.journal(), 1)).hasMessageContaining("Open it again");
        }
        Fixtures.write(dir, 5);
        assertThat(readAll(dir)).isEqualTo(16);
    }

    @Test
    void preparingAheadLeavesAFullDiskForTheAppendToReport() throws IOException {
        try (Store store = open()) {
            Journal journal = store.journal();
            append(journal, 10);
            freeBytes = 1000;
            assertThat(journal.prepareAhead()).isFalse();
            assertThatThrownBy(() -> append(journal, 1)).hasMessageContaining("is full: 1000 bytes are free");
            freeBytes = Long.MAX_VALUE;
            assertThat(journal.prepareAhead()).isTrue();
            append(journal, 1);
        }
        assertThat(readAll(dir)).isEqualTo(12);
    }

    @Test
    void aFaultWhilePreparingAheadStopsTheWriterToo() throws IOException {
        try (Store store = open()) {
            append(store.journal(), 10);
            pageFault = true;
            assertThatThrownBy(store.journal()::prepareAhead)
                    .isInstanceOf(JournalException.class)
                    .hasMessageContaining("the disk is full");
            pageFault = false;
            assertThatThrownBy(() -> append(store.journal(), 1)).hasMessageContaining("Open it again");
        }
        Fixtures.write(dir, 5);
        assertThat(readAll(dir)).isEqualTo(16);
    }

    /** A page beyond a file's end faults just as one on a full disk does. */
    @Test
    @EnabledOnOs(OS.LINUX)
    void acknowledgesNoRecordThatARealPageFaultLost() throws IOException {
        long acknowledged;
        try (Store store = Stores.open(dir)) {
            Journal journal = store.journal();
            // Enough for the JIT, whose code reports a fault late.
            append(journal, 300_000);
            Fixtures.cut(Fixtures.newestSegment(dir), (journal.sizeBytes() | 0xFFFF) + 1);
            assertThatThrownBy(() -> append(journal, 1000)).isInstanceOf(JournalException.class);
            acknowledged = journal.lastSequence();
        }
        assertThat(readAll(dir)).isBetween(acknowledged, acknowledged + 1);
    }

    private Store open() throws IOException {
        Fixtures.write(dir, 1);
        var real = new FileDisk();
        InvocationHandler handler = (proxy, method, arguments) -> {
            Object result = method.invoke(real, arguments);
            return result instanceof Disk.SegmentMaker maker ? failing(maker) : result;
        };
        var disk = (Disk) Proxy.newProxyInstance(Disk.class.getClassLoader(), new Class<?>[] {Disk.class}, handler);
        return WritableStore.open(disk, Layout.of(dir), 1 << 24, () -> {});
    }

    private Disk.SegmentMaker failing(Disk.SegmentMaker real) {
        return new Disk.SegmentMaker() {
            @Override
            public Disk.Appender make(int segment) throws IOException {
                return failing(real.make(segment));
            }

            @Override
            public boolean canMakeAhead() {
                return real.canMakeAhead();
            }

            @Override
            public long freeBytes() {
                return freeBytes;
            }

            @Override
            public void close() throws IOException {
                real.close();
            }
        };
    }

    private Disk.Appender failing(Disk.Appender real) {
        return new Disk.Appender() {
            @Override
            public int append(byte[] frame, int length) throws IOException {
                if (pageFault) {
                    real.append(new byte[length], length);
                    throw new InternalError("a fault occurred in an unsafe memory access");
                }
                return real.append(frame, length);
            }

            @Override
            public void markEnd(int position) throws IOException {
                real.markEnd(position);
            }

            @Override
            public void touch(int position, boolean dirty) {
                if (pageFault) {
                    throw new InternalError("a fault occurred in an unsafe memory access");
                }
                real.touch(position, dirty);
            }

            @Override
            public void close() throws IOException {
                real.close();
            }
        };
    }
}
