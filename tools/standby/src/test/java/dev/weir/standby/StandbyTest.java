package dev.weir.standby;

import static dev.weir.Aggregates.count;
import static dev.weir.Aggregates.sum;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.ExactlyOnceSink;
import dev.weir.Expr;
import dev.weir.Expressions;
import dev.weir.Link;
import dev.weir.NamedQuery;
import dev.weir.Query;
import dev.weir.Row;
import dev.weir.Schema;
import dev.weir.Source;
import dev.weir.Standby;
import dev.weir.StateDirectory;
import dev.weir.Weir;
import dev.weir.WeirException;
import io.aeron.Aeron;
import io.aeron.CommonContext;
import io.aeron.driver.MediaDriver;
import io.aeron.driver.ThreadingMode;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Real journals, and Aeron on loopback. */
@Timeout(120)
class StandbyTest {
    private static final String SECRET = "secret";
    private static final long SECOND = 1_000_000_000L;
    private static final long SOME_HEARTBEATS_MILLIS = 700;

    private final Schema.Builder fields = Schema.builder();
    private final Expr.OfInteger key = fields.integer("key");
    private final Expr.OfText text = fields.text("text");
    private final Schema schema = fields.build();
    private final Query sums =
            Query.groupBy(key).tumbling(Duration.ofSeconds(10)).select(key, count(), sum(key));
    private final List<String> warnings = new CopyOnWriteArrayList<>();
    private final InetSocketAddress address = freeAddress();
    private final Table table = new Table();
    private final CompletableFuture<@Nullable Void> released = new CompletableFuture<>();

    @TempDir
    Path dir;

    /** Stands for a database that both machines write to. */
    private static final class Table implements ExactlyOnceSink<Row> {
        final List<String> rows = new CopyOnWriteArrayList<>();
        boolean startsNow;

        private final List<String> pending = new ArrayList<>();
        private long committed;

        @Override
        public long committed() {
            pending.clear();
            return committed;
        }

        @Override
        public void accept(Row row) {
            pending.add(row.windowStart() / SECOND + " " + row);
        }

        @Override
        public void commit(long number) {
            rows.addAll(pending);
            pending.clear();
            committed = number;
        }

        @Override
        public boolean startsNow() {
            return startsNow;
        }
    }

    private static InetSocketAddress freeAddress() {
        try (var socket = new DatagramSocket(0, InetAddress.getLoopbackAddress())) {
            return new InetSocketAddress(InetAddress.getLoopbackAddress(), socket.getLocalPort());
        } catch (SocketException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Weir.Builder engine(String name, Table sink) {
        return Weir.builder(schema)
                .journal(dir.resolve(name))
                .source("feed")
                .query("sums", sums, sink)
                .onWarning(warnings::add)
                .onFailure(failure -> {});
    }

    private Weir.Builder primary(String name) {
        return engine(name, table).replicate(AeronLink.toStandby(address), SECRET);
    }

    private Weir.Builder waiting(String name) {
        return primary(name).durability(Weir.Durability.REPLICATED);
    }

    private Standby standby(String name) {
        return Standby.start(dir.resolve(name), AeronLink.listen(address), SECRET, warnings::add);
    }

    /** Sends an event for each second from where the source stands. */
    private void sendUpTo(Weir weir, long end, String padding) {
        Source source = weir.source("feed");
        for (long at = source.position().map(Source.Position::offset).orElse(0L); at < end; at++) {
            source.event(at * SECOND)
                    .set(key, at % 3)
                    .set(text, padding)
                    .offset(at + 1)
                    .add();
            source.commit();
        }
    }

    private void run(Weir.Builder engine, long end) {
        try (Weir weir = engine.start()) {
            sendUpTo(weir, end, "");
        }
    }

    private List<String> unbroken(long end) {
        Table whole = new Table();
        run(engine("unbroken", whole), end);
        assertThat(whole.rows).isNotEmpty();
        return whole.rows;
    }

    private static void await(BooleanSupplier condition) throws InterruptedException {
        while (!condition.getAsBoolean()) {
            Thread.sleep(5);
        }
    }

    private void awaitWarning(String words) throws InterruptedException {
        await(() -> warnings.stream().anyMatch(warning -> warning.contains(words)));
    }

    @Test
    void aPromotedStandbyGoesOnFromItsWarmStateWithNoRowLostOrRepeated() throws Exception {
        AtomicLong calls = new AtomicLong();
        Expr.OfInteger counted = Expressions.computeInteger("counted", values -> calls.incrementAndGet() * 0, key);
        Query traced = Query.builder().tumbling(Duration.ofDays(1)).select(sum(counted));
        try (Standby standby = standby("b")) {
            standby.keepWarm(() -> engine("b", table).query(NamedQuery.of("traced", traced)));
            try (Weir weir = waiting("a")
                    .query(NamedQuery.of("traced", traced))
                    .snapshotEvery(Duration.ofDays(1))
                    .start()) {
                sendUpTo(weir, 105, "x".repeat(200_000));
                assertThat(standby.status().position()).isEqualTo(weir.durable());
                await(() -> calls.get() == 2 * 105);
                assertThat(standby.promote()).isEqualTo(2);
                try (Weir next = engine("b", table)
                        .query(NamedQuery.of("traced", traced))
                        .startFrom(standby)) {
                    assertThat(calls).as("no event is taken again").hasValue(2 * 105);
                    sendUpTo(next, 200, "");
                }
            }
        }
        assertThat(table.rows).isEqualTo(unbroken(200));
        assertThat(StateDirectory.verify(dir.resolve("b"))).isEmpty();
    }

    @Test
    void commitsWaitForALostStandbyAndSaySoUntilItIsBack() throws Exception {
        Standby first = standby("b");
        try (Weir weir = waiting("a").start()) {
            sendUpTo(weir, 5, "");
            first.close();
            CompletableFuture<Void> sending = CompletableFuture.runAsync(() -> sendUpTo(weir, 25, ""));
            awaitWarning("commits are waiting");
            assertThat(weir.metrics().replication().orElseThrow().commitsWait()).isTrue();
            assertThat(sending).isNotDone();
            try (Standby again = standby("b")) {
                sending.get();
                weir.drain();
                assertThat(weir.metrics().replication().orElseThrow().lag()).isZero();
            }
        }
        assertThat(table.rows).isEqualTo(unbroken(25));
    }

    @Test
    void aCloseDoesNotWaitForEverForALostStandby() throws Exception {
        Weir weir;
        try (Standby standby = standby("b")) {
            weir = waiting("a").start();
            sendUpTo(weir, 5, "");
        }
        weir.source("feed").event(60 * SECOND).set(key, 1).add();
        assertThatThrownBy(weir::close).hasMessageContaining("while it waited for its standby");
        assertThat(table.rows).isEmpty();
        engine("a", table).start().close();
        assertThat(table.rows).hasSize(3);
    }

    @Test
    void afterATimeoutASinkIsAheadAndTheFormerPrimaryIsRefusedAndRejoins() throws Exception {
        Standby standby = standby("b");
        try (Weir weir = waiting("a").replicaTimeout(Duration.ofMillis(300)).start()) {
            sendUpTo(weir, 25, "");
            standby.close();
            sendUpTo(weir, 45, "");
        }
        assertThat(warnings).anyMatch(warning -> warning.contains("goes on without its standby"));
        assertThatThrownBy(engine("b", table)::start).hasMessageContaining("promote it first");
        assertThat(StateDirectory.promote(dir.resolve("b"))).isEqualTo(2);
        assertThatThrownBy(engine("b", table)::start).hasMessageContainingAll("ahead", "startsNow");
        table.startsNow = true;
        run(engine("b", table), 70);

        try (Standby newer = standby("b")) {
            assertThatThrownBy(primary("a")::start).hasMessageContainingAll("term 1", "term 2");
        }
        try (Standby former = standby("a")) {
            run(waiting("b"), 90);
            assertThat(former.promote()).isEqualTo(3);
        }
        run(engine("a", table), 120);
        assertThat(table.rows).isEqualTo(unbroken(120));
        Table aside = new Table();
        engine("unused", aside).replay(dir.resolve("a/set-aside-1"));
        assertThat(aside.rows).isEqualTo(table.rows.subList(0, 12));
    }

    @Test
    void anotherDirectoryAndAnotherSecretAreRefused() throws Exception {
        try (Standby standby = standby("b")) {
            assertThatThrownBy(standby::promote).hasMessageContaining("never followed");
            run(primary("a"), 15);
            long position = standby.status().position();
            assertThat(position).isGreaterThan(15);
            run(engine("c", new Table()).replicate(AeronLink.toStandby(address), SECRET), 30);
            run(engine("a", table).replicate(AeronLink.toStandby(address), "guess"), 30);
            assertThat(standby.status().position()).isEqualTo(position);
        }
        assertThat(warnings)
                .anyMatch(warning -> warning.contains("not following, as it is the copy of another"))
                .anyMatch(warning -> warning.contains("not following, as it has another secret"))
                .noneMatch(warning -> warning.contains("guess"));
        unbroken(15);
        assertThatThrownBy(() -> standby("unbroken")).hasMessageContaining("never been replicated");
    }

    @Test
    void aPrimaryThatHasLostItsEndCannotOverwriteTheStandby() throws Exception {
        try (Standby standby = standby("b")) {
            run(waiting("a"), 15);
            StateDirectory.salvage(dir.resolve("a"), dir.resolve("older"));
            run(waiting("a"), 25);
            run(engine("older", new Table()), 60);
            run(engine("older", new Table()).replicate(AeronLink.toStandby(address), SECRET), 61);
            awaitWarning("records that the primary lacks");
            standby.promote();
        }
        run(engine("b", table), 40);
        assertThat(table.rows).isEqualTo(unbroken(40));
    }

    @Test
    void retentionWaitsForTheStandbyUpToALimitAndASnapshotThenServes() throws Exception {
        String padding = "x".repeat(10_000);
        try (Standby standby = standby("b")) {
            run(primary("a"), 15);
        }
        for (long end : new long[] {100, 600}) {
            try (Weir weir = primary("a")
                    .retainBytes(1)
                    .retainForStandby(2 << 20)
                    .snapshotEvery(Duration.ofMillis(1))
                    .start()) {
                sendUpTo(weir, end, padding);
            }
            assertThat(StateDirectory.canReplay(dir.resolve("a"))).isEqualTo(end == 100);
        }
        try (Standby standby = standby("b")) {
            run(waiting("a"), 615);
            awaitWarning("retention has passed it");
            standby.promote();
        }
        run(engine("b", table), 700);
        assertThat(table.rows).isEqualTo(unbroken(700));
    }

    @Test
    void aFirstCopyStartsFromTheOlderSnapshotIfTheNewestIsDamaged() throws Exception {
        for (long end : new long[] {400, 405, 406}) {
            try (Weir weir = engine("a", table).retainBytes(1).start()) {
                sendUpTo(weir, end, "x".repeat(10_000));
            }
        }
        assertThat(StateDirectory.canReplay(dir.resolve("a"))).isFalse();
        try (Stream<Path> files = Files.list(dir.resolve("a/snapshots"))) {
            Path newest = files.filter(file -> file.getFileName().toString().startsWith("query-"))
                    .max(Comparator.naturalOrder())
                    .orElseThrow();
            Files.writeString(newest, "damaged");
        }
        try (Standby standby = standby("b")) {
            run(waiting("a"), 415);
            standby.promote();
        }
        run(engine("b", table), 430);
        assertThat(table.rows).isEqualTo(unbroken(430));
    }

    @Test
    void itFollowsQueriesThatAreAddedDroppedAndChanged() throws Exception {
        Query counts = Query.builder().tumbling(Duration.ofSeconds(10)).select(count());
        Table added = new Table();
        try (Standby standby = standby("b")) {
            standby.keepWarm(() -> engine("b", table));
            try (Weir weir = waiting("a").query(NamedQuery.of("old", counts)).start()) {
                sendUpTo(weir, 25, "");
                weir.addQuery(NamedQuery.of("new", counts).rowsTo(added));
                weir.dropQuery("old");
                sendUpTo(weir, 45, "");
            }
            run(
                    waiting("a")
                            .query("new", counts, added)
                            .delay(Duration.ofSeconds(1))
                            .evolve(),
                    55);
            awaitWarning("'new' is not kept warm");
            standby.promote();
            try (Weir weir = engine("b", table)
                    .query("new", counts, added)
                    .delay(Duration.ofSeconds(1))
                    .startFrom(standby)) {
                sendUpTo(weir, 75, "");
            }
        }
        assertThat(added.rows).containsExactly("30 count()=10", "40 count()=10", "50 count()=10", "60 count()=10");
        assertThat(table.rows).isEqualTo(unbroken(75));
    }

    @Test
    void aFailoverGivesTheRowsThatADetachedQueryStillOwes() throws Exception {
        failOverWhileASinkLacksItsRows(
                weir -> {},
                NamedQuery.of("owing", sums).detachOnFailure(failure -> {}).rowsTo(row -> {
                    throw new IllegalStateException("the sink is down");
                }));
    }

    @Test
    void aFailoverGivesTheRowsThatABackfillStillOwes() throws Exception {
        failOverWhileASinkLacksItsRows(
                weir -> weir.addQuery(NamedQuery.of("owing", sums).backfill().rowsTo(row -> released.join())));
    }

    private void failOverWhileASinkLacksItsRows(Consumer<Weir> afterEvents, NamedQuery... others) throws Exception {
        List<String> rows = new CopyOnWriteArrayList<>();
        Supplier<Weir.Builder> successor =
                () -> engine("b", table).query("owing", sums, row -> rows.add(row.windowStart() / SECOND + " " + row));
        Weir.Builder primary = waiting("a").snapshotEvery(Duration.ofDays(1));
        List.of(others).forEach(primary::query);
        try (Standby standby = standby("b");
                Weir weir = primary.start()) {
            try {
                standby.keepWarm(successor);
                sendUpTo(weir, 45, "");
                weir.drain();
                Thread.sleep(SOME_HEARTBEATS_MILLIS);
                afterEvents.accept(weir);
                Thread.sleep(SOME_HEARTBEATS_MILLIS);
                standby.promote();
                successor.get().startFrom(standby).close();
            } finally {
                released.complete(null);
            }
        }
        assertThat(rows).isEqualTo(unbroken(45));
    }

    @Test
    void aPrimarysWarningHandlerMayCloseItWhileACommitWaits() throws Exception {
        CompletableFuture<Weir> started = new CompletableFuture<>();
        try (Standby standby = standby("b")) {
            started.complete(waiting("a")
                    .onWarning(warning -> {
                        if (started.isDone() && warning.contains("commits are waiting")) {
                            try {
                                started.join().close();
                            } finally {
                                released.complete(null);
                            }
                        }
                    })
                    .start());
        }
        CompletableFuture<?> commits = CompletableFuture.allOf(
                onNewThread(() -> sendUpTo(started.join(), 1, "")),
                onNewThread(() -> started.join().addSource("second")),
                onNewThread(() -> started.join().addQuery(NamedQuery.of("more", sums))));
        released.get(20, TimeUnit.SECONDS);
        assertThat(commits).failsWithin(Duration.ofSeconds(20)).withThrowableOfType(ExecutionException.class);
        assertThat(started.get().isRunning()).isFalse();
    }

    @Test
    void aStandbysWarningHandlerMayCloseItWhileAnotherThreadDoes() throws Exception {
        CompletableFuture<Standby> started = new CompletableFuture<>();
        CompletableFuture<@Nullable Void> warned = new CompletableFuture<>();
        started.complete(Standby.start(dir.resolve("b"), AeronLink.listen(address), SECRET, warning -> {
            warned.complete(null);
            released.join();
            started.join().close();
        }));
        Standby standby = started.get();
        run(engine("a", table).replicate(AeronLink.toStandby(address), SECRET), 5);
        warned.get();
        CompletableFuture<?> closing = onNewThread(standby::close);
        await(() -> !standby.isRunning());
        released.complete(null);
        closing.get(20, TimeUnit.SECONDS);
    }

    @Test
    void aStandbysWarningHandlerMayPromoteIt() throws Exception {
        CompletableFuture<Standby> started = new CompletableFuture<>();
        CompletableFuture<Long> term = new CompletableFuture<>();
        try (Standby standby = Standby.start(dir.resolve("b"), AeronLink.listen(address), SECRET, warning -> {
            warnings.add(warning);
            if (warning.contains("refuses a primary")) {
                term.complete(started.join().promote());
            }
        })) {
            started.complete(standby);
            run(waiting("a"), 15);
            run(engine("c", new Table()).replicate(AeronLink.toStandby(address), SECRET), 1);
            assertThat(term.get()).isEqualTo(2);
        }
        assertThat(warnings).noneMatch(warning -> warning.contains("Aeron"));
    }

    private static CompletableFuture<?> onNewThread(Runnable work) {
        return CompletableFuture.runAsync(work, task -> {
            Thread thread = new Thread(task);
            thread.setDaemon(true);
            thread.start();
        });
    }

    @Test
    void theDirectoryOfAKilledDriverIsDeletedEvenIfItsProcessIdIsInUseAgain() throws Exception {
        Path parent =
                Path.of(CommonContext.getAeronDirectoryName()).toAbsolutePath().resolveSibling("");
        String name = "weir-aeron-" + ProcessHandle.current().pid() + "-" + UUID.randomUUID();
        Path leftover = Files.createDirectory(parent.resolve(name));
        Path lock = Files.createFile(parent.resolve(name + ".lock"));
        try {
            AeronLink.listen(address).close();
            assertThat(leftover).doesNotExist();
            assertThat(lock).doesNotExist();
        } finally {
            Files.deleteIfExists(leftover);
            Files.deleteIfExists(lock);
        }
    }

    @Test
    void neitherSideMakesGarbage() throws Exception {
        var threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
        try (Standby standby = standby("b");
                Weir weir = waiting("a").snapshotEvery(Duration.ofDays(1)).start()) {
            Source source = weir.source("feed");
            long least = Long.MAX_VALUE;
            for (int round = 0; round < 3; round++) {
                long[] ids = threads.getAllThreadIds();
                long before =
                        LongStream.of(threads.getThreadAllocatedBytes(ids)).sum();
                for (int i = 0; i < 10_000; i++) {
                    source.event(0).set(key, 1).add();
                    source.commit();
                }
                least = Math.min(
                        least,
                        LongStream.of(threads.getThreadAllocatedBytes(ids)).sum() - before);
            }
            assertThat(least).as("bytes for 10,000 commits").isLessThan(40_000);
        }
    }

    @Test
    void aLinkCanUseTheCallersMediaDriver() throws Exception {
        var settings = new MediaDriver.Context()
                .aeronDirectoryName(dir.resolve("driver").toString())
                .threadingMode(ThreadingMode.SHARED);
        try (var driver = MediaDriver.launch(settings);
                var client = Aeron.connect(new Aeron.Context().aeronDirectoryName(driver.aeronDirectoryName()))) {
            try (Standby standby =
                    Standby.start(dir.resolve("b"), AeronLink.listen(address, client), SECRET, warnings::add)) {
                run(
                        engine("a", table)
                                .replicate(AeronLink.toStandby(address, client), SECRET)
                                .durability(Weir.Durability.REPLICATED),
                        25);
                standby.promote();
            }
            assertThat(client.isClosed()).isFalse();
        }
        run(engine("b", table), 40);
        assertThat(table.rows).isEqualTo(unbroken(40));
    }

    @Test
    void aTakenPortIsNamed() {
        try (Link first = AeronLink.listen(address)) {
            assertThatThrownBy(() -> AeronLink.listen(address))
                    .isInstanceOf(WeirException.class)
                    .hasMessageContaining("UDP ports " + address.getPort());
        }
    }
}
