package dev.weir.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.Aggregates;
import io.aeron.Aeron;
import io.aeron.Publication;
import io.aeron.driver.MediaDriver;
import io.aeron.driver.ThreadingMode;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicLong;
import org.agrona.concurrent.UnsafeBuffer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AeronFeedTest {
    private static final int TRADES = 400_000;

    private final UnsafeBuffer message = new UnsafeBuffer(new byte[AeronFeed.SYMBOL_AT + 4]);
    private long sent;

    @Test
    void everyTradeCountsAndNoneMakesGarbage(@TempDir Path dir) {
        var counted = new AtomicLong();
        var count = Aggregates.count();
        var threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
        var settings = new MediaDriver.Context()
                .aeronDirectoryName(dir.resolve("driver").toString())
                .threadingMode(ThreadingMode.SHARED)
                .ipcTermBufferLength(1 << 20)
                .driverTimeoutMs(60_000)
                .clientLivenessTimeoutNs(60_000_000_000L)
                .publicationUnblockTimeoutNs(90_000_000_000L);
        try (var driver = MediaDriver.launch(settings);
                var aeron = Aeron.connect(new Aeron.Context().aeronDirectoryName(driver.aeronDirectoryName()));
                var subscription = aeron.addSubscription("aeron:ipc", AeronFeed.STREAM_ID);
                var publication = aeron.addPublication("aeron:ipc", AeronFeed.STREAM_ID);
                var weir = AeronFeed.start(dir.resolve("state"), row -> counted.addAndGet(row.get(count)))) {
            var feed = new AeronFeed(subscription, weir);
            message.putStringWithoutLengthAscii(AeronFeed.SYMBOL_AT, "AAPL");
            pass(publication, feed);
            // A buffer may still grow in one round, but garbage would show in each.
            long least = Long.MAX_VALUE;
            for (int round = 0; round < 3; round++) {
                long before = threads.getCurrentThreadAllocatedBytes();
                pass(publication, feed);
                least = Math.min(least, threads.getCurrentThreadAllocatedBytes() - before);
            }
            weir.end();

            assertThat(least).isLessThan(TRADES / 100);
        }
        assertThat(counted).hasValue(4L * TRADES);
    }

    private void pass(Publication publication, AeronFeed feed) {
        long last = sent + TRADES;
        for (int received = 0; received < TRADES; received += feed.poll()) {
            for (int burst = 0; burst < 100 && sent < last; burst++) {
                message.putLong(AeronFeed.TIME_AT, sent * 1_000_000);
                message.putLong(AeronFeed.CENTS_AT, 18_000 + sent % 100);
                sent += publication.offer(message) > 0 ? 1 : 0;
            }
        }
    }
}
