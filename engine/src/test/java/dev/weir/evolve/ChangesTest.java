package dev.weir.evolve;

import static dev.weir.Aggregates.count;
import static dev.weir.Aggregates.max;
import static dev.weir.Aggregates.sum;
import static dev.weir.evolve.Gateway.SECOND;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.Aggregates;
import dev.weir.EventStream;
import dev.weir.Expr;
import dev.weir.Expressions;
import dev.weir.Lookup;
import dev.weir.NamedQuery;
import dev.weir.Over;
import dev.weir.Query;
import dev.weir.Relation;
import dev.weir.StateChange;
import dev.weir.StateDirectory;
import dev.weir.Weir;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Timeout(60)
class ChangesTest {
    private final Gateway gateway = new Gateway("key", "a");
    private final Query tens = gateway.sums("a", 10);
    private final Output main = new Output();
    private final Output other = new Output();
    private final List<String> warnings = new CopyOnWriteArrayList<>();

    @TempDir
    Path state;

    private Weir.Builder with(Gateway day, Query query) {
        return day.engine().journal(state).onWarning(warnings::add).query(main.named("main", query));
    }

    private Weir.Builder with(Query query) {
        return with(gateway, query);
    }

    @Test
    void aChangeIsRefusedUntilItIsAllowedAndAPreviewChangesNothing() {
        gateway.run(with(tens), 15);
        String before = StateDirectory.describe(state);
        Weir.Builder changed = with(tens).delay(ofSeconds(3)).query(other.named("other", tens));
        assertThat(changed.changes())
                .extracting(StateChange::kind)
                .containsExactly(StateChange.Kind.RULE, StateChange.Kind.NEW_QUERY);
        assertThatThrownBy(changed::start).hasMessageContainingAll("delay: was 0, now 3s", "evolve");
        assertThat(StateDirectory.describe(state)).isEqualTo(before);
        changed.evolve().start().close();
        assertThat(changed.changes()).isEmpty();
        assertThat(StateDirectory.describe(state))
                .containsPattern("change after record \\d+, at .*: the query 'other' is new");
    }

    @Test
    void fieldsComeAndMoveWithNoConsentAndAreNullInOlderEventsUnlessTheirTextHasThem() {
        gateway.run(with(tens), 15);
        Gateway wider = new Gateway("b", "a", "key");
        wider.run(with(wider, wider.sums("a", 10)), 21);
        assertThat(main.rows).containsExactly("0:45", "10:145");
        Output reparsed = new Output();
        wider.run(
                with(wider, wider.sums("a", 10))
                        .evolve()
                        .query(other.named("b", wider.sums("b", 10)).backfill()),
                21);
        wider.run(
                with(wider, wider.sums("a", 10))
                        .evolve()
                        .query(reparsed.named("reparsed", wider.sums("b", 10)).backfill())
                        .reparser("", (source, context, utf8, offset, length, event) -> {
                            long second = Long.parseLong(new String(utf8, offset, length, StandardCharsets.UTF_8));
                            event.time(second * SECOND).set(wider.field("b"), second);
                        }),
                21);
        assertThat(other.rows).containsExactly("0:null", "10:85");
        assertThat(reparsed.rows).isEqualTo(main.rows);
        assertThat(StateDirectory.verify(state)).isEmpty();
        StringBuilder dump = new StringBuilder();
        StateDirectory.dump(state, dump);
        assertThat(dump).contains("key=0 a=14", "b=15 a=15 key=1");
    }

    @Test
    void aLongerDelayHoldsFromItsRecordOnAlsoInAReplayAndForANewSink() {
        try (Weir weir = with(tens).start()) {
            gateway.send(weir.source("feed"), 1, 12, 9);
        }
        try (Weir weir = with(tens).delay(ofSeconds(5)).evolve().start()) {
            gateway.send(weir.source("feed"), 8, 22, 19, 25);
        }
        assertThat(main.rows).containsExactly("0:1", "10:31");
        gateway.engine().delay(ofSeconds(5)).query(other.named("main", tens)).replay(state);
        Output fresh = new Output();
        gateway.engine()
                .journal(state)
                .delay(ofSeconds(5))
                .query(fresh.named("main", tens))
                .start()
                .close();
        assertThat(other.rows).isEqualTo(main.rows).isEqualTo(fresh.rows);
    }

    @Test
    void aNewQueryGivesNoWindowThatItSawPartOfAndSaysSo() {
        gateway.run(with(tens), 15);
        gateway.run(with(tens).query(other.named("other", tens)).evolve(), 17);
        gateway.run(with(tens).query(other.named("other", tens)), 31);
        assertThat(other.rows).containsExactly("20:245");
        assertThat(main.rows).containsExactly("0:45", "10:145", "20:245");
        assertThat(warnings).singleElement().asString().contains("'other'", "start after 1970-01-01T00:00:14Z");
    }

    @Test
    void aNewWhereOrColumnKeepsTheOpenWindowsEvenWithTheJournalGone() {
        Expr.OfInteger a = gateway.field("a");
        for (int end = 12; end <= 15; end++) {
            gateway.run(with(gateway.windows(10).select(sum(a), max(a))).retainBytes(1), end);
        }
        assertThat(StateDirectory.canReplay(state)).isFalse();
        Query changed = gateway.windows(10)
                .where(gateway.field("key").equalTo(Expressions.literal(0)))
                .select(max(a), sum(a).plus(max(a)));
        gateway.run(with(changed).retainBytes(1).evolve(), 19);
        gateway.run(with(changed).retainBytes(1), 21);
        assertThat(main.rows).containsExactly("0:45,9", "10:18,112");
        assertThat(warnings).isEmpty();
    }

    @Test
    void anotherAggregateIsRebuiltAndGivesOnlyWindowsThatHadNotClosed() {
        gateway.run(with(tens), 25);
        Query changed = gateway.windows(20).select(count());
        assertThat(with(changed).changes())
                .extracting(StateChange::kind)
                .containsExactly(StateChange.Kind.REBUILT_QUERY);
        gateway.run(with(changed).evolve(), 41);
        assertThat(main.rows).containsExactly("0:45", "10:145", "20:20");
    }

    @Test
    void aStepThatHasNotChangedRemembersMoreThanTheJournal() {
        EventStream stream = EventStream.named("trades", gateway.schema);
        Expr.OfDecimal total = Over.partitionBy().orderBy(stream.time()).of(sum(stream.column(gateway.field("a"))));
        Relation totals = Query.from(stream).select(stream.time(), total).as("totals");
        Function<Expr, Weir.Builder> engine = column -> Weir.builder(List.of(stream))
                .journal(state)
                .source("feed")
                .retainBytes(1)
                .evolve()
                .onWarning(warnings::add)
                .query(main.named(
                        "main", Query.from(totals).tumbling(ofSeconds(2)).select(column)));
        for (int end = 10; end <= 16; end++) {
            gateway.run(engine.apply(count()), end);
        }
        assertThat(StateDirectory.canReplay(state)).isFalse();
        gateway.run(engine.apply(max(totals.column(total))), 22);
        assertThat(main.rows).endsWith("16:153", "18:190");
    }

    @Test
    void aBackfillAfterRetentionStartsAtTheOldestRecordThatIsKept() throws IOException {
        for (int end = 15; end <= 75; end += 15) {
            gateway.run(with(tens).retain(Duration.ofHours(1)), end);
            if (end == 15) {
                ageTheJournal();
            }
        }
        gateway.run(
                with(tens)
                        .retain(Duration.ofHours(1))
                        .query(other.named("other", tens).backfill())
                        .evolve(),
                81);
        assertThat(other.rows).isEqualTo(main.rows.subList(2, 8));
    }

    private void ageTheJournal() throws IOException {
        try (Stream<Path> files = Files.list(state.resolve("journal"))) {
            for (Path file : files.toList()) {
                Files.setLastModifiedTime(file, FileTime.fromMillis(0));
            }
        }
    }

    @Test
    void aDroppedSourceNoLongerHoldsTheWatermarkAndCanComeBack() {
        try (Weir weir = with(tens).source("old").start()) {
            gateway.send(weir.source("old"), 1);
            gateway.sendUpTo(weir, 15);
        }
        assertThat(main.rows).isEmpty();
        gateway.run(with(tens).evolve(), 15);
        assertThat(main.rows).containsExactly("0:46");
        gateway.run(with(tens), 21);
        try (Weir weir = with(tens).source("old").start()) {
            gateway.sendUpTo(weir, 31);
            weir.drain();
            assertThat(main.rows).containsExactly("0:46", "10:145");
            weir.source("old").end();
        }
        assertThat(main.rows).endsWith("20:245");
        assertThat(warnings).isEmpty();
    }

    @Test
    void streamsComeAndGo() {
        EventStream first = EventStream.named("first", gateway.schema);
        EventStream second = EventStream.named("second", gateway.schema);
        Function<EventStream, Query> sums =
                stream -> Query.from(stream).tumbling(ofSeconds(10)).select(sum(stream.column(gateway.field("a"))));
        Function<List<EventStream>, Weir.Builder> engine = streams ->
                Weir.builder(streams).journal(state).source("feed", first).query(main.named("main", sums.apply(first)));
        gateway.run(engine.apply(List.of(first)), 5);
        try (Weir weir =
                engine.apply(List.of(second, first)).source("more", second).start()) {
            gateway.send(weir.source("more"), 1, 2, 10);
            gateway.sendUpTo(weir, 12);
        }
        gateway.run(
                engine.apply(List.of(first, second))
                        .source("more", second)
                        .query(other.named("other", sums.apply(second)).backfill())
                        .evolve(),
                15);
        gateway.run(engine.apply(List.of(first)).evolve(), 18);
        gateway.run(engine.apply(List.of(first)), 21);
        assertThat(main.rows).containsExactly("0:45", "10:145");
        assertThat(other.rows).containsExactly("0:3");
        assertThat(StateDirectory.verify(state)).isEmpty();
    }

    @Test
    void aSinkCanStartNow() {
        gateway.run(with(tens), 15);
        other.startsNow = true;
        gateway.run(gateway.engine().journal(state).query(other.named("main", tens)), 15);
        other.startsNow = false;
        gateway.run(gateway.engine().journal(state).query(other.named("main", tens)), 21);
        assertThat(other.rows).containsExactly("10:145");
    }

    @ParameterizedTest
    @EnumSource(names = {"BLOCK", "THREADLESS", "INLINE"})
    void queriesComeAndGoWhileTheEngineRuns(Weir.Waiting waiting) {
        Output backfilled = new Output();
        try (Weir weir = with(tens).waiting(waiting).start()) {
            gateway.sendUpTo(weir, 15);
            weir.addQuery(other.named("other", tens));
            weir.addQuery(backfilled.named("backfilled", tens).backfill());
            gateway.sendUpTo(weir, 25);
            weir.dropQuery("main");
            assertThatThrownBy(() -> weir.addQuery(main.named("again", tens)))
                    .hasMessageContaining("give it an empty one");
            assertThatThrownBy(() -> weir.addQuery(NamedQuery.of("other", tens)))
                    .hasMessageContaining("two queries");
            gateway.sendUpTo(weir, 35);
        }
        gateway.run(
                gateway.engine()
                        .journal(state)
                        .query(backfilled.named("backfilled", tens))
                        .query(other.named("other", tens)),
                41);
        assertThat(main.rows).containsExactly("0:45", "10:145");
        assertThat(other.rows).containsExactly("20:245", "30:345");
        assertThat(backfilled.rows).containsExactly("0:45", "10:145", "20:245", "30:345");
    }

    @Test
    void aQueryIsAddedBesideABusyFeedAlsoWithoutAJournal() throws Exception {
        try (Weir weir = gateway.engine().query(main.named("main", tens)).start()) {
            CountDownLatch begun = new CountDownLatch(1);
            AtomicBoolean added = new AtomicBoolean();
            CompletableFuture<Void> feed = CompletableFuture.runAsync(() -> {
                long end = 0;
                for (int left = 10; left > 0; left -= added.get() ? 1 : 0) {
                    end += 100;
                    gateway.sendUpTo(weir, end);
                    begun.countDown();
                }
            });
            begun.await();
            try {
                weir.addQuery(other.named("other", tens));
            } finally {
                added.set(true);
            }
            feed.get();
        }
        assertThat(other.rows).hasSizeGreaterThan(80);
        assertThat(main.rows).endsWith(other.rows.toArray(String[]::new)).hasSizeGreaterThan(other.rows.size());
    }

    @ParameterizedTest
    @EnumSource(names = {"INLINE", "BLOCK", "THREADLESS"})
    void aLookupWaitsForABackfillAndSaysWhenItsQueryIsDropped(Weir.Waiting waiting) {
        Expr.OfInteger count = Aggregates.count();
        try (Weir weir =
                gateway.engine().journal(state).query("tens", tens, row -> {}).start()) {
            gateway.sendUpTo(weir, 5000);
            weir.addQuery(NamedQuery.of("all", Query.builder().select(count))
                    .waiting(waiting)
                    .backfill());
            Lookup all = weir.lookup("all");
            gateway.sendUpTo(weir, 5002);
            if (waiting == Weir.Waiting.THREADLESS) {
                assertThatThrownBy(all::find).hasMessageContaining("call poll()");
                weir.poll();
            }
            assertThat(all.find().get(count)).isBetween(waiting == Weir.Waiting.INLINE ? 5002L : 5000L, 5002L);
            weir.dropQuery("all");
            assertThatThrownBy(all::find).hasMessage("query 'all' has been dropped");
        }
    }

    @Test
    void aRefusedNewQueryIsNamedWithoutItsParts() {
        Weir.Builder first = gateway.engine().journal(state).query("tens", tens, row -> {});
        gateway.run(first, 10);
        assertThatThrownBy(first.query("other", tens, row -> {})::start)
                .hasMessageContaining("queries: was [tens], now [other, tens]")
                .hasMessageNotContaining("of other");
    }
}
