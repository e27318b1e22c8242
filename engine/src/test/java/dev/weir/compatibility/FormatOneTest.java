package dev.weir.compatibility;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.weir.Aggregates;
import dev.weir.Expr;
import dev.weir.Query;
import dev.weir.Row;
import dev.weir.Schema;
import dev.weir.SimulatedStores;
import dev.weir.Sink;
import dev.weir.Source;
import dev.weir.StateDirectory;
import dev.weir.Weir;
import dev.weir.WeirException;
import dev.weir.internal.checkpoint.StoredCatalog;
import dev.weir.internal.record.RecordKind;
import dev.weir.internal.record.RecordView;
import dev.weir.journal.JournalReader;
import dev.weir.journal.SimulatedDisk;
import dev.weir.journal.Store;
import dev.weir.journal.Stores;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Every later version must open the directories that the release wrote, and give the rows that the release gave. */
class FormatOneTest {
    @TempDir
    Path state;

    static Stream<Arguments> all() {
        return Stream.of(Sample.values())
                .flatMap(sample -> Stream.of(Stored.values()).map(stored -> arguments(sample, stored)));
    }

    static Stream<Arguments> whole() {
        // A replay of a batch ends its input, so it gives rows that the stored run never did.
        return all().filter(each -> !((Stored) each.get()[1]).trimmed && each.get()[0] != Sample.BATCH);
    }

    static Stream<Arguments> trimmed() {
        return all().filter(each -> ((Stored) each.get()[1]).trimmed);
    }

    @ParameterizedTest
    @MethodSource("whole")
    void aReplayGivesTheRowsOfTheJournal(Sample sample, Stored stored) throws IOException {
        stored.unpack(sample, state);
        List<Transcript> given = Transcript.blank(sample);

        engine(sample, sample.feedFrom(0), given, false).replay(state);

        assertGiven(sample, given, Moment.START, stored.moment);
    }

    /** So the rows that the other tests get from these directories can only have come from their snapshots. */
    @ParameterizedTest
    @MethodSource("trimmed")
    void aTrimmedJournalIsReplayedInPartAndSaysSo(Sample sample, Stored stored) throws IOException {
        stored.unpack(sample, state);
        Weir.Builder engine = engine(sample, sample.feedFrom(0), Transcript.blank(sample), false);

        List<String> warnings = new ArrayList<>();

        engine.onWarning(warnings::add).replay(state);

        assertThat(StateDirectory.canReplay(state)).isFalse();
        assertThat(warnings)
                .anyMatch(warning -> warning.matches("retention has deleted .*|.* has not seen the events .*"));
    }

    @ParameterizedTest
    @MethodSource("all")
    void aPlainSinkGetsTheRowsSinceTheSnapshot(Sample sample, Stored stored) throws IOException {
        stored.unpack(sample, state);
        List<Transcript> given = Transcript.blank(sample);

        assertThat(StateDirectory.verify(state)).isEmpty();
        resume(sample, stored, given, false, stored.moment, Moment.END);

        assertGiven(sample, given, Moment.LAST_STOP, Moment.END);
    }

    @ParameterizedTest
    @MethodSource("all")
    void anExactlyOnceSinkGetsNoRowTwice(Sample sample, Stored stored) throws IOException {
        stored.unpack(sample, state);
        List<Transcript> given = committedAt(stored.moment, sample);

        resume(sample, stored, given, true, stored.moment, Moment.END);

        assertGiven(sample, given, stored.moment, Moment.END);
    }

    @ParameterizedTest
    @MethodSource("all")
    void anExactlyOnceSinkThatIsBehindGetsWhatItLacks(Sample sample, Stored stored) throws IOException {
        stored.unpack(sample, state);
        Moment behind = stored.trimmed ? Moment.SECOND_STOP : Moment.START;
        List<Transcript> given = committedAt(behind, sample);

        resume(sample, stored, given, true, stored.moment, Moment.END);

        assertGiven(sample, given, behind, Moment.END);
    }

    @ParameterizedTest
    @MethodSource("trimmed")
    void theStateSurvivesASnapshotOfThisVersion(Sample sample, Stored stored) throws IOException {
        stored.unpack(sample, state);
        List<Transcript> given = committedAt(stored.moment, sample);

        resume(sample, stored, given, true, stored.moment, Moment.KILL);
        resume(sample, stored, given, true, Moment.KILL, Moment.END);

        assertGiven(sample, given, stored.moment, Moment.END);
    }

    @Test
    void aCrashAtAnyPointOfTheUpgradeLosesNothing() throws IOException {
        Sample sample = Sample.IDLE;
        Stored.KILLED.unpack(sample, state);
        int crashes = 1;
        for (boolean crashed = true; crashed; crashes++) {
            SimulatedDisk disk = copyOfState(crashes);
            List<Transcript> given = committedAt(Moment.KILL, sample);
            disk.crashAt(crashes);
            try {
                on(disk, sample, sample.feedFrom(Moment.KILL.events), given)
                        .start()
                        .close();
            } catch (WeirException | SimulatedDisk.Crash e) {
                assertThat(disk.hasCrashed()).as("%s", e).isTrue();
            }
            crashed = disk.hasCrashed();
            if (crashes % 2 == 0) {
                disk.cutPower();
            } else {
                disk.kill();
            }

            Feed feed = sample.feedFrom(Moment.KILL.events);
            try (Weir weir = on(disk, sample, feed, given).start()) {
                feed.sendUpTo(Moment.END.events, weir);
                weir.end();
                given.forEach(transcript -> transcript.count(weir.metrics()));
            }
            assertGiven(sample, given, Moment.KILL, Moment.END);
            assertJournalHoldsItsCatalog(disk);
        }
        assertThat(crashes).isGreaterThan(20);
    }

    private static Weir.Builder on(SimulatedDisk disk, Sample sample, Feed feed, List<Transcript> given) {
        return SimulatedStores.on(disk, engine(sample, feed, given, true).onFailure(failure -> {}))
                .durability(Weir.Durability.POWER);
    }

    private SimulatedDisk copyOfState(long seed) throws IOException {
        SimulatedDisk disk = new SimulatedDisk(seed);
        try (Store from = Stores.read(state);
                Store to = disk.open();
                JournalReader records = from.journal().readFrom(1);
                Stream<Path> snapshots = Files.list(state.resolve("snapshots"))) {
            while (records.next()) {
                to.journal().append(records.payload(), records.length());
            }
            for (Path file : snapshots.toList()) {
                String[] name = file.getFileName().toString().split("\\.", -1);
                try (InputStream content = from.snapshots().read(name[0], Long.parseLong(name[1]))) {
                    to.snapshots().write(name[0], Long.parseLong(name[1]), true, content::transferTo);
                }
            }
        }
        return disk;
    }

    private static void assertJournalHoldsItsCatalog(SimulatedDisk disk) {
        try (Store store = disk.read()) {
            StoredCatalog copy = StoredCatalog.read(store.snapshots());
            RecordView record = new RecordView(copy.catalog().streams().get(0).types());
            try (JournalReader reader = store.journal().readFrom(copy.record())) {
                assertThat(reader.next()).isTrue();
                record.read(reader.payload());
            }
            assertThat(record.kind).isEqualTo(RecordKind.CATALOG);
            assertThat(StoredCatalog.fromRecord(record)).isEqualTo(copy.catalog());
        }
    }

    @Test
    void aSavedStateGoesOn() {
        Schema.Builder fields = Schema.builder();
        Expr.OfText key = fields.text("key");
        Expr.OfInteger value = fields.integer("value");
        List<String> rows = new ArrayList<>();
        Sink<Row> sink = row -> rows.add(row.toString());
        try (Weir weir = Weir.builder(fields.build())
                .waiting(Weir.Waiting.THREADLESS)
                .noMaxAhead()
                .query(
                        "sessions",
                        Query.groupBy(key).sessions(Duration.ofNanos(5)).select(key, Aggregates.sum(value)),
                        sink)
                .query(
                        "panes",
                        Query.groupBy(key).tumbling(Duration.ofNanos(100)).select(key, Aggregates.max(value)),
                        sink)
                .startFrom(getClass().getResourceAsStream("/format-1/saved-state.bin"))) {
            weir.source("feed").event(10).set(key, "open").set(value, 4000).add();
            weir.source("feed").event(5).set(key, "gone").set(value, 5).add();
            weir.end();
        }
        assertThat(rows)
                .containsExactly(
                        "key=null, sum(value)=300",
                        "key=open, sum(value)=4020",
                        "key=gone, max(value)=5",
                        "key=open, max(value)=4000",
                        "key=null, max(value)=300");
    }

    private void resume(
            Sample sample, Stored stored, List<Transcript> given, boolean exactlyOnce, Moment from, Moment to) {
        Feed feed = sample.feedFrom(from.events);
        try (Weir weir = engine(sample, feed, given, exactlyOnce)
                .journal(state)
                .retainBytes(stored.retainBytes())
                .start()) {
            Source first = weir.source("first");
            assertThat(first.position()).contains(new Source.Position(from.events, from.events + 1, 1 - from.events));
            assertThat(first.context()).isEqualTo("from event 80");
            assertThat(weir.source("visitor").hasEnded()).isTrue();
            feed.sendUpTo(to.events, weir);
            if (to == Moment.END) {
                weir.end();
                given.forEach(transcript -> transcript.count(weir.metrics()));
            }
        }
    }

    private static Weir.Builder engine(Sample sample, Feed feed, List<Transcript> given, boolean exactlyOnce) {
        Weir.Builder engine = sample.engine(feed).onWarning(warning -> {});
        given.forEach(transcript -> transcript.attach(engine, exactlyOnce));
        return engine;
    }

    private static List<Transcript> committedAt(Moment moment, Sample sample) throws IOException {
        List<Transcript> transcripts = Transcript.blank(sample);
        for (Transcript transcript : transcripts) {
            Transcript stored = transcript.stored(sample);
            transcript.rows.commit(stored.rows.numberAt(moment));
            transcript.rejects.commit(stored.rejects.numberAt(moment));
        }
        return transcripts;
    }

    private static void assertGiven(Sample sample, List<Transcript> given, Moment from, Moment to) throws IOException {
        SoftAssertions each = new SoftAssertions();
        for (Transcript transcript : given) {
            Transcript stored = transcript.stored(sample);
            each.assertThat(transcript.rows.lines)
                    .as("the rows of %s", transcript.name())
                    .containsExactlyElementsOf(stored.rows.between(from, to));
            each.assertThat(transcript.rejects.lines)
                    .as("the rejects of %s", transcript.name())
                    .containsExactlyElementsOf(stored.rejects.between(from, to));
            if (to == Moment.END) {
                each.assertThat(transcript.counts)
                        .as("the counts of %s", transcript.name())
                        .isEqualTo(stored.counts);
            }
        }
        each.assertAll();
    }
}
