package dev.weir;

import static dev.weir.Aggregates.approxCountDistinct;
import static dev.weir.Aggregates.count;
import static dev.weir.Aggregates.countDistinct;
import static dev.weir.Aggregates.sum;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import com.sun.management.ThreadMXBean;
import dev.weir.Picture.Arrival;
import dev.weir.Picture.Fate;
import dev.weir.Picture.Window;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WatchTest {
    private static final long SECOND = 1_000_000_000L;

    private final Schema.Builder fields = Schema.builder();
    private final Expr.OfText page = fields.text("page");
    private final Expr.OfInteger viewer = fields.integer("viewer");
    private final Schema schema = fields.build();
    private final Expr.OfInteger views = count();
    private final Expr.OfInteger exact = countDistinct(viewer);
    private final Expr.OfInteger estimate = approxCountDistinct(viewer, 6);
    private final Query perPage = Query.groupBy(page).tumbling(ofSeconds(10)).select(views, exact, estimate);
    private final List<Row> rows = new ArrayList<>();

    private Weir.Builder engine(Query query) {
        return Weir.builder(schema).source("a").query("q", query, row -> rows.add(row.copy()));
    }

    private void view(Weir weir, long second, String name, long who) {
        weir.source("a").event(second * SECOND).set(page, name).set(viewer, who).add();
    }

    /** Two samples with a drain between them are current, whether the engine has threads or not. */
    private static Picture settled(Weir weir, Watch watch) {
        weir.source("a").commit();
        weir.drain();
        watch.sample();
        weir.source("a").watermark(Long.MIN_VALUE + 1);
        weir.drain();
        return watch.sample();
    }

    @Test
    void showsEachEventsFateAndEachWindowsCounts() {
        Query query = Query.groupBy(page)
                .dedupWithinWatermark(viewer)
                .tumbling(ofSeconds(10))
                .select(views);
        try (Weir weir = engine(query).delay(ofSeconds(2)).start();
                Watch watch = weir.watch("q")) {
            view(weir, 101, "x", 1);
            view(weir, 102, "x", 1);
            view(weir, 113, "y", 2);
            view(weir, 105, "x", 3);
            Picture picture = settled(weir, watch);

            assertThat(picture.watermark()).hasValue(111 * SECOND);
            assertThat(picture.arrivals())
                    .extracting(arrival -> arrival.time() / SECOND, Arrival::fate)
                    .containsExactlyInAnyOrder(
                            tuple(101L, Fate.COUNTED),
                            tuple(102L, Fate.DUPLICATE),
                            tuple(113L, Fate.COUNTED),
                            tuple(105L, Fate.LATE));
            assertThat(picture.windows())
                    .hasSize(11)
                    .extracting(window -> window.start() / SECOND, Window::events, Window::late, Window::isOpen)
                    .endsWith(tuple(100L, 1L, 1L, false), tuple(110L, 1L, 0L, true));
            assertThat(picture.rows()).extracting(row -> row.value(page)).containsExactly("x");
            assertThat(picture.latency(0.5).orElseThrow()).isPositive();
        }
    }

    @ParameterizedTest
    @CsvSource({"10, 10, 0", "10, 2, 0", "5, 2, 3", "1, 1, 1"})
    void windowCountsEqualTheRows(int size, int slide, int lateness) {
        Query query = Query.groupBy(page)
                .where(viewer.greaterThan(Expressions.literal(size == 5 ? 10 : -1)))
                .sliding(ofSeconds(size), ofSeconds(slide))
                .allowedLateness(ofSeconds(lateness))
                .mode(lateness > 0 ? Query.Mode.UPDATE : Query.Mode.APPEND)
                .select(views);
        Random random = new Random(size * 31L + slide);
        try (Weir weir = engine(query).delay(ofSeconds(1)).start();
                Watch watch = weir.watch("q")) {
            for (int i = 0; i < 60_000; i++) {
                int disorder = i / 5_000 % 3 == 0 ? 1 : i / 5_000 % 3 == 1 ? 2 : 15;
                view(weir, 1000 + i / 300 - random.nextInt(disorder), "p" + random.nextInt(3), random.nextInt(100));
                if (random.nextInt(100) == 0) {
                    weir.source("a").commit();
                }
                if (i % 7_000 == 0) {
                    watch.sample();
                }
            }
            weir.end();
            Map<List<Object>, Long> latest = new HashMap<>();
            rows.forEach(row -> latest.put(List.of(row.windowStart(), row.value(page)), row.get(views)));
            Map<Object, Long> totals = new HashMap<>();
            latest.forEach((id, count) -> totals.merge(id.get(0), count, Long::sum));

            assertThat(watch.sample().windows())
                    .hasSizeGreaterThan(10)
                    .allSatisfy(window -> assertThat(window.events()).isEqualTo(totals.get(window.start())))
                    .anyMatch(window -> window.late() > 0)
                    .noneMatch(Window::isOpen);
        }
    }

    @ParameterizedTest
    @CsvSource({"3, BLOCK", "5000, THREADLESS"})
    void theSketchIsTheOneThatMakesTheRow(int viewers, Weir.Waiting waiting) {
        try (Weir weir = engine(perPage).waiting(waiting).start();
                Watch watch = weir.watch("q", List.of("chosen page"))) {
            view(weir, 1, "other", -1);
            IntStream.range(0, 2 * viewers).forEach(i -> view(weir, 1, "chosen page", i % viewers));
            Picture.Sketch sketch = settled(weir, watch).sketch().orElseThrow();
            view(weir, 20, "other", -1);
            Picture after = settled(weir, watch);

            assertThat(sketch.exact()).hasValue(viewers);
            assertThat(sketch.end()).isEqualTo(10 * SECOND);
            assertThat(IntStream.range(0, 64)
                            .filter(i -> sketch.register(i) > 0)
                            .count())
                    .isBetween(1L, Math.min(64L, viewers));
            assertThat(after.key()).contains(List.of("chosen page"));
            assertThat(after.keyRows()).extracting(row -> row.get(estimate)).containsExactly(sketch.estimate());
            assertThat(after.sketch()).isEmpty();
        }
    }

    @Test
    void knowsTheSlowestSourceAndWhatItMissed() {
        try (Weir weir = engine(perPage).source("b").start()) {
            view(weir, 15, "x", 1);
            weir.source("b").watermark(12 * SECOND);
            weir.source("a").commit();
            weir.drain();
            try (Watch watch = weir.watch("q")) {
                view(weir, 25, "x", 1);
                Picture picture = settled(weir, watch);

                assertThat(picture.slowestSource()).contains("b");
                assertThat(picture.windows())
                        .filteredOn(Window::isOpen)
                        .extracting(Window::isWhole)
                        .containsExactly(false, true);
            }
        }
    }

    @Test
    void cutsLongTextBetweenCharactersAndOutlivesTheEngine() {
        Watch watch;
        try (Weir weir = engine(perPage).start()) {
            watch = weir.watch("q");
            view(weir, 1, "€".repeat(500), 1);
            weir.end();
        }
        assertThat(watch.sample().rows()).extracting(row -> row.value(page)).containsExactly("€".repeat(85));
        watch.close();
        assertThatThrownBy(watch::sample).hasMessage("the watch is closed");
    }

    @Test
    void refusesAnUnknownQueryAndAKeyOfTheWrongShape() {
        try (Weir weir = engine(perPage).start()) {
            assertThatThrownBy(() -> weir.watch("nope")).hasMessage("there is no query 'nope', only [q]");
            assertThatThrownBy(() -> weir.watch("q", List.of())).hasMessageContaining("one value for each of");
            assertThatThrownBy(() -> weir.watch("q", List.of(7L))).hasMessageContaining("cannot be the Long 7");
        }
    }

    @Test
    void aStuckSinkDoesNotHoldTheWatcher() {
        Semaphore entered = new Semaphore(0);
        Semaphore gate = new Semaphore(0);
        Sink<Row> stuck = row -> {
            entered.release();
            gate.acquireUninterruptibly();
        };
        try (Weir weir = Weir.builder(schema)
                        .source("a")
                        .query("q", perPage, stuck)
                        .start();
                Watch watch = weir.watch("q")) {
            view(weir, 1, "x", 1);
            view(weir, 11, "x", 1);
            weir.source("a").commit();
            entered.acquireUninterruptibly();
            List<Row> whileStuck = watch.sample().rows();
            gate.release();

            assertThat(whileStuck).isEmpty();
            assertThat(settled(weir, watch).rows()).hasSize(1);
        }
    }

    @Test
    void changesNoRowAndNoSnapshot(@TempDir Path directory) throws IOException {
        assertThat(run(directory.resolve("watched"), true)).isEqualTo(run(directory.resolve("alone"), false));
    }

    private List<String> run(Path directory, boolean watched) throws IOException {
        Query query = Query.groupBy(page)
                .sliding(ofSeconds(10), ofSeconds(1))
                .select(sum(viewer.toDouble()), estimate, exact);
        rows.clear();
        Random random = new Random(5);
        try (Weir weir = engine(query)
                .journal(directory)
                .clock(() -> 0)
                .snapshotEvery(Duration.ofDays(1))
                .start()) {
            Watch watch = watched ? weir.watch("q") : null;
            for (int i = 0; i < 20_000; i++) {
                view(weir, i / 100 - random.nextInt(12), "p" + random.nextInt(20), random.nextInt(500));
                if (watch != null && i % 500 == 0) {
                    watch.sample();
                }
            }
        }
        List<String> outcome = new ArrayList<>();
        try (Stream<Path> files = Files.walk(directory)) {
            for (Path file : files.filter(Files::isRegularFile).sorted().toList()) {
                if (directory.relativize(file).toString().contains("snap")) {
                    outcome.add(HexFormat.of().formatHex(Files.readAllBytes(file)));
                }
            }
        }
        assertThat(outcome).as("snapshots").isNotEmpty();
        rows.forEach(row -> outcome.add(row.number() + " " + row));
        return outcome;
    }

    @Test
    void theQuerysThreadAllocatesNothingForIt() {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        AtomicLong allocated = new AtomicLong();
        Sink<Row> meter = row -> allocated.set(threads.getCurrentThreadAllocatedBytes());
        String[] pages = IntStream.range(0, 50).mapToObj(i -> "page " + i).toArray(String[]::new);
        try (Weir weir = Weir.builder(schema)
                        .source("a")
                        .query("q", perPage, meter)
                        .start();
                Watch watch = weir.watch("q")) {
            // The compiler and growing state allocate now and then; a fault would do so in every round.
            long least = Long.MAX_VALUE;
            for (int round = 0; round < 12; round++) {
                long before = allocated.get();
                for (int i = 0; i < 50_000; i++) {
                    view(weir, round * 50L + i / 1000 - (i % 97 == 0 ? 30 : 0), pages[i % pages.length], i % 700);
                    if (i % 10_000 == 0) {
                        watch.sample();
                    }
                }
                weir.drain();
                least = Math.min(least, allocated.get() - before);
            }
            assertThat(watch.sample().arrivals()).anyMatch(arrival -> arrival.fate() == Fate.LATE);
            assertThat(allocated.get()).isPositive();
            assertThat(least).isZero();
        }
    }
}
