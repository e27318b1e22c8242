package dev.weir.faults;

import static dev.weir.Aggregates.approxCountDistinct;
import static dev.weir.Aggregates.approxPercentile;
import static dev.weir.Aggregates.count;
import static dev.weir.Aggregates.countDistinct;
import static dev.weir.Aggregates.last;
import static dev.weir.Aggregates.max;
import static dev.weir.faults.Feeds.FEED;
import static dev.weir.faults.Feeds.ID;
import static dev.weir.faults.Feeds.TEXT;
import static dev.weir.faults.Feeds.engine;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofDays;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.Query;
import dev.weir.Source;
import dev.weir.Weir;
import dev.weir.WeirException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class SmallHeapTest {
    private static final List<Query> GROWING = List.of(
            Query.groupBy(ID).tumbling(ofDays(1)).select(count()),
            Query.groupBy(TEXT).sessions(ofDays(1)).select(count(), last(TEXT)),
            Query.groupBy(ID)
                    .sliding(ofDays(2), ofDays(1))
                    .select(approxCountDistinct(TEXT), approxPercentile(ID, 0.5)),
            Query.groupBy(TEXT).mode(Query.Mode.UPDATE).triggerEveryEvent().select(max(TEXT)),
            Query.builder().select(countDistinct(TEXT)),
            Query.builder().dedup(TEXT).select(ID));

    /**
     * The collector is one that moves every object, so the outcome depends only on how much is live. G1 never moves a
     * large array, and by the chance of where those lie it can find no room for the next with a third of the heap free.
     */
    @Test
    void theDefaultLimitStopsTheEngineBeforeTheHeapIsFull() throws Exception {
        Process child = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx48m",
                        "-XX:+UseSerialGC",
                        "-XX:+ExitOnOutOfMemoryError",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Gateway.class.getName())
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();

        String output = new String(child.getInputStream().readAllBytes(), UTF_8);

        assertThat(output.lines()).hasSize(GROWING.size() + 1).allMatch(line -> line.contains("memory limit"));
        assertThat(child.waitFor()).isZero();
    }

    /** Feeds each query new keys until it stops. */
    public static final class Gateway {
        private Gateway() {}

        /** The state is small, but the table repeats each long key for a hundred windows. */
        private static void fillATable() {
            Query table = Query.groupBy(TEXT)
                    .sliding(ofDays(100), ofDays(1))
                    .mode(Query.Mode.COMPLETE)
                    .select(TEXT, count());
            try (Weir weir = engine().query("table", table, row -> {}).start()) {
                for (int key = 0; key < 1000; key++) {
                    weir.source(FEED).event(0).set(TEXT, "x".repeat(1000) + key).add();
                }
                weir.end();
            } catch (WeirException e) {
                System.out.println(e.getMessage());
            }
        }

        public static void main(String[] args) {
            fillATable();
            for (Query query : GROWING) {
                try (Weir weir = engine().onWarning(warning -> {})
                        .query("growing", query, row -> {})
                        .start()) {
                    Source feed = weir.source(FEED);
                    // One long record makes every slot of the ring grow.
                    feed.event(0).set(TEXT, "x".repeat(200_000)).add();
                    for (long id = 0; id < 100_000_000; id++) {
                        feed.event(0)
                                .set(ID, id)
                                .set(TEXT, "a key of some length " + id)
                                .add();
                    }
                } catch (WeirException e) {
                    System.out.println(e.getMessage());
                }
            }
        }
    }
}
