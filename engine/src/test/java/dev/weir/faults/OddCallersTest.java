package dev.weir.faults;

import static dev.weir.faults.Feeds.FEED;
import static dev.weir.faults.Feeds.ID;
import static dev.weir.faults.Feeds.echo;
import static dev.weir.faults.Feeds.ids;
import static dev.weir.faults.Feeds.inBackground;
import static dev.weir.faults.Feeds.into;
import static dev.weir.faults.Feeds.send;
import static java.time.Duration.ofMillis;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.Row;
import dev.weir.Sink;
import dev.weir.Source;
import dev.weir.Weir;
import dev.weir.WeirException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Calls from sinks, from the failure handler and from interrupted threads. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class OddCallersTest {
    private final AtomicReference<Weir> self = new AtomicReference<>();
    private final List<Long> seen = new ArrayList<>();

    @TempDir
    Path state;

    private Weir start(Weir.Builder builder) {
        self.set(builder.start());
        return self.get();
    }

    @ParameterizedTest
    @EnumSource(names = {"BLOCK", "THREADLESS"})
    void aSinkThatWouldWaitForItselfIsTold(Weir.Waiting waiting) {
        List<Consumer<Weir>> calls = List.of(
                Weir::drain,
                Weir::end,
                Weir::close,
                weir -> weir.addSource("new"),
                weir -> send(weir.source("loop"), 0, 1000));
        for (Consumer<Weir> call : calls) {
            try (Weir weir =
                    start(echo(row -> call.accept(self.get())).source("loop").waiting(waiting))) {
                send(weir.source(FEED), 0, 1);
                assertThatThrownBy(weir::drain).hasMessageContaining("a sink must not call its own engine");
                assertThat(weir.hasEnded()).isFalse();
            }
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"BLOCK", "THREADLESS"})
    void theFailureHandlerCanCloseTheEngine(Weir.Waiting waiting) throws Exception {
        CountDownLatch closed = new CountDownLatch(1);
        Sink<Row> broken = row -> {
            throw new IOException("broken");
        };
        Weir weir = start(echo(broken).journal(state).waiting(waiting).onFailure(failure -> {
            self.get().close();
            closed.countDown();
        }));
        send(weir.source(FEED), 0, 1);

        assertThatThrownBy(weir::drain).hasMessageContaining("broken");
        weir.close();
        echo(into(seen)).journal(state).start().close();

        assertThat(closed.await(10, SECONDS)).isTrue();
        assertThat(seen).containsExactly(0L);
    }

    @Test
    void alsoWhenItIsTheJournalThatFailed() throws IOException {
        CompletableFuture<Boolean> closed = new CompletableFuture<>();
        Weir weir = start(echo(row -> {})
                .journal(state)
                .idle(ofMillis(10))
                .retainBytes(1 << 19)
                .onFailure(failure -> {
                    // Long enough for the query's thread to want to write a tick.
                    LockSupport.parkNanos(MILLISECONDS.toNanos(100));
                    self.get().close();
                    closed.complete(true);
                }));
        Files.move(state.resolve("journal"), state.resolve("gone"));
        // The next file may have been made already.
        assertThatThrownBy(() ->
                        IntStream.range(0, 10).forEach(file -> weir.source(FEED).context("x".repeat(100_000 + file))))
                .isInstanceOfAny(WeirException.class, IllegalStateException.class);
        assertThat(closed).succeedsWithin(Duration.ofSeconds(30));
    }

    @Test
    void aFailureHandlerThatThrowsAnErrorLeavesTheDirectoryFree() {
        Sink<Row> unclosable = new Sink<>() {
            @Override
            public void accept(Row row) {}

            @Override
            public void close() throws IOException {
                throw new IOException("cannot close");
            }
        };
        Weir weir = start(echo(unclosable).journal(state).onFailure(failure -> {
            throw new AssertionError("alarm");
        }));

        assertThatThrownBy(weir::close).hasMessageContaining("cannot close").hasStackTraceContaining("alarm");
        echo(into(seen)).journal(state).start().close();
    }

    @ParameterizedTest
    @EnumSource(names = {"BLOCK", "THREADLESS"})
    void aGatewayThatIsStoppedByAnInterruptStillClosesCleanly(Weir.Waiting waiting) {
        Sink<Row> slow = row -> {
            Thread.sleep(2);
            seen.add(row.get(ID));
        };
        try (Weir weir = start(echo(slow).waiting(waiting))) {
            send(weir.source(FEED), 0, 10);
            Thread.currentThread().interrupt();
        }
        assertThat(Thread.interrupted()).isTrue();
        assertThat(seen).isEqualTo(ids(0, 10));
    }

    @Test
    void anInterruptFreesAWriterFromAStuckSinkAndLosesNothing() {
        CountDownLatch stuck = new CountDownLatch(1);
        AtomicLong added = new AtomicLong();
        AtomicLong rows = new AtomicLong();
        Sink<Row> sink = row -> {
            stuck.await();
            rows.incrementAndGet();
        };
        try (Weir weir = start(echo(sink))) {
            Source feed = weir.source(FEED);
            Thread.currentThread().interrupt();
            assertThatThrownBy(() -> {
                        while (true) {
                            feed.event(0).set(ID, added.getAndIncrement()).add();
                        }
                    })
                    .hasMessageContaining("interrupted");
            assertThat(Thread.interrupted()).isTrue();
            stuck.countDown();
            feed.event(0).set(ID, added.getAndIncrement()).add();
        }
        assertThat(rows).hasValue(added.get());
    }

    @Test
    void anInterruptFreesACloseFromAStuckSink() {
        Weir weir = start(echo(row -> new CountDownLatch(1).await()).journal(state));
        send(weir.source(FEED), 0, 3);
        Thread.currentThread().interrupt();

        assertThatThrownBy(weir::close).hasMessageContaining("interrupted");

        assertThat(Thread.interrupted()).isTrue();
        echo(into(seen)).journal(state).start().close();
        assertThat(seen).isEqualTo(ids(0, 3));
    }

    @Test
    void aSinkThatLeavesItsThreadInterruptedDoesNotKeepItAwake() throws Exception {
        AtomicReference<Thread> thread = new AtomicReference<>();
        try (Weir weir = start(echo(row -> {
            thread.set(Thread.currentThread());
            Thread.currentThread().interrupt();
        }))) {
            send(weir.source(FEED), 0, 1);
            weir.drain();
            while (thread.get().isInterrupted() || thread.get().getState() == Thread.State.RUNNABLE) {
                Thread.sleep(1);
            }
            send(weir.source(FEED), 1, 2);
            weir.drain();
            assertThat(weir.metrics().queries().get(0).rows()).isEqualTo(2);
        }
    }

    @Test
    void ofTwoClosesAtOnceOneDoesTheWorkAndBothWaitForIt() throws Exception {
        for (int round = 0; round < 200; round++) {
            Ledger ledger = new Ledger();
            Weir weir = echo(ledger).start();
            for (long id = 0; id < 1000; id++) {
                weir.source(FEED).event(0).set(ID, id).add();
            }
            CyclicBarrier together = new CyclicBarrier(2);
            Callable<List<Long>> close = () -> {
                together.await();
                weir.close();
                return List.copyOf(ledger.ids);
            };
            Future<List<Long>> other = inBackground(close);
            assertThat(close.call()).isEqualTo(other.get()).isEqualTo(ids(0, 1000));
        }
    }

    @Test
    void aSourceThatIsAddedAsTheLastOneEndsIsRefused() throws Exception {
        AtomicBoolean armed = new AtomicBoolean();
        CountDownLatch ending = new CountDownLatch(1);
        // The clock is read as the end is written, so it can hold that moment open.
        try (Weir weir = start(echo(into(seen)).clock(() -> {
            if (armed.getAndSet(false)) {
                ending.countDown();
                LockSupport.parkNanos(MILLISECONDS.toNanos(100));
            }
            return 0;
        }))) {
            weir.drain();
            Future<Source> added = inBackground(() -> {
                ending.await();
                return weir.addSource("late");
            });
            armed.set(true);
            weir.source(FEED).end();

            assertThatThrownBy(added::get).hasMessageContaining("the input has ended");
        }
    }

    @Test
    void afterAFailureEvenAnEmptyCommitSaysSo() {
        try (Weir weir = start(echo(row -> {
            throw new IOException("broken");
        }))) {
            send(weir.source(FEED), 0, 1);
            assertThatThrownBy(weir::drain).hasMessageContaining("broken");
            assertThatThrownBy(weir.source(FEED)::commit).hasMessageContaining("broken");
            assertThatThrownBy(weir.source(FEED)::tryCommit).hasMessageContaining("broken");
        }
    }
}
