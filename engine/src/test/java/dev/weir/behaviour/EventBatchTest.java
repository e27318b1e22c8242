package dev.weir.behaviour;

import static dev.weir.Expressions.eventTime;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatIndexOutOfBoundsException;

import dev.weir.Event;
import dev.weir.EventBatch;
import dev.weir.Expr;
import dev.weir.Query;
import dev.weir.Schema;
import dev.weir.Source;
import dev.weir.StateDirectory;
import dev.weir.Weir;
import java.io.ByteArrayOutputStream;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** However a batch is filled and passed on, its events count just as if they were written to the source. */
class EventBatchTest {
    private static final Schema.Builder FIELDS = Schema.builder();
    private static final Expr.OfInteger SIZE = FIELDS.integer("size");
    private static final Expr.OfDecimal PRICE = FIELDS.decimal("price");
    private static final Expr.OfDecimal FEE = FIELDS.decimal("fee");
    private static final Expr.OfDouble RATE = FIELDS.real("rate");
    private static final Expr.OfBoolean BUY = FIELDS.bool("buy");
    private static final Expr.OfTimestamp SENT = FIELDS.timestamp("sent");
    private static final Expr.OfText SYMBOL = FIELDS.text("symbol");
    private static final Schema SCHEMA = FIELDS.build();
    private static final Query ALL = Query.builder().select(eventTime(), SIZE, PRICE, FEE, RATE, BUY, SENT, SYMBOL);

    private final EventBatch batch = EventBatch.of(SCHEMA);

    @TempDir
    Path directory;

    /** Random events as arrays. Some have flaws that only single events can have, and some are from the future. */
    private static final class Feed {
        final long[] times;
        final long[] numbers;
        final int[] scales;
        final double[] rates;
        final boolean[] coins;
        final boolean[] missing;
        final int[] flaws;
        final byte[] utf8;
        final int[] offsets;

        Feed(int count, int longestText, int eventsPerFlaw) {
            SplittableRandom random = new SplittableRandom(count);
            times = random.longs(count, 0, 3_700_000_000_000L).toArray();
            numbers = random.longs(count, -1000, 1000).toArray();
            scales = random.ints(count, -2, 5).toArray();
            rates = random.doubles(count).toArray();
            flaws = random.ints(count, 0, 3 * eventsPerFlaw).toArray();
            coins = new boolean[count];
            missing = new boolean[count];
            offsets = new int[count + 1];
            ByteArrayOutputStream texts = new ByteArrayOutputStream();
            for (int i = 0; i < count; i++) {
                coins[i] = random.nextBoolean();
                missing[i] = random.nextInt(10) == 0;
                texts.writeBytes(("é" + i).repeat(random.nextInt(longestText)).getBytes(UTF_8));
                offsets[i + 1] = texts.size();
            }
            utf8 = texts.toByteArray();
        }

        void byEvent(int from, int to, Supplier<Event> events) {
            for (int i = from; i < to; i++) {
                int length = offsets[i + 1] - offsets[i];
                Event event = events.get()
                        .set(PRICE, numbers[i], scales[i])
                        .set(FEE, numbers[i], 2)
                        .set(RATE, rates[i])
                        .set(BUY, coins[i])
                        .set(SENT, times[i])
                        .raw(utf8, offsets[i], length, numbers[i])
                        .position(times[i], numbers[i], times[i]);
                if (!missing[i]) {
                    event.time(times[i]).set(SIZE, numbers[i]).set(SYMBOL, utf8, offsets[i], length);
                }
                switch (flaws[i]) {
                    case 0 -> event.bad(SIZE, "size " + i).bad(RATE, "rate " + i);
                    case 1 -> event.bad(eventTime(), "time " + i);
                    case 2 -> event.malformed("record " + i);
                    default -> {}
                }
                event.add();
            }
        }

        void byColumn(int from, int to, EventBatch batch) {
            for (int start = from, end = from; start < to; start = ++end) {
                while (end < to && flaws[end] > 2) {
                    end++;
                }
                batch.columns(start, end)
                        .times(times)
                        .set(SIZE, numbers)
                        .set(PRICE, numbers, scales)
                        .set(FEE, numbers, 2)
                        .set(RATE, rates)
                        .set(BUY, coins)
                        .set(SENT, times)
                        .set(SYMBOL, utf8, offsets)
                        .nulls(eventTime(), missing)
                        .nulls(SIZE, missing)
                        .nulls(SYMBOL, missing)
                        .raw(utf8, offsets, numbers)
                        .positions(times, numbers, times)
                        .add();
                byEvent(end, Math.min(to, end + 1), batch::event);
            }
        }
    }

    private static Weir.Builder engine(List<String> seen) {
        return Weir.builder(SCHEMA)
                .waiting(Weir.Waiting.THREADLESS)
                .clock(() -> 0)
                .source("feed")
                .query(
                        "all",
                        ALL,
                        Trades.into(seen, ALL),
                        reject -> seen.add(
                                reject.reason() + " " + reject.detail() + " " + reject.line() + " " + reject.raw()));
    }

    /** All that can be seen of a feed that is sent in three slices, with a restart before the last. */
    private List<String> outcome(String name, int count, BiConsumer<int[], Source> send) {
        Path state = directory.resolve(name);
        List<String> seen = new ArrayList<>();
        for (int[] cuts : new int[][] {{0, count / 7, count / 2}, {count / 2, count}}) {
            try (Weir weir = engine(seen).journal(state).start()) {
                Source source = weir.source("feed");
                for (int slice = 1; slice < cuts.length; slice++) {
                    seen.add(source.position() + " " + source.greatestTime());
                    send.accept(new int[] {cuts[slice - 1], cuts[slice]}, source);
                }
                source.commit();
                weir.drain();
                seen.add(source.position() + " " + source.greatestTime());
            }
        }
        assertThat(StateDirectory.verify(state)).isEmpty();
        StringBuilder journal = new StringBuilder();
        StateDirectory.dump(state, journal);
        seen.addAll(journal.toString().lines().toList());
        return seen;
    }

    private EventBatch filled(Feed feed, int[] slice) {
        batch.clear();
        feed.byColumn(slice[0], slice[1], batch);
        return batch;
    }

    private static byte[] bytesOf(EventBatch events) {
        ByteBuffer encoded = events.encode();
        byte[] bytes = new byte[encoded.remaining()];
        encoded.get(bytes);
        return bytes;
    }

    @ParameterizedTest
    @CsvSource({"1, 2, 1000", "20, 2, 2", "5000, 2, 100000", "3000, 40, 50"})
    void everyWayGivesTheSameRowsAndJournal(int count, int longestText, int eventsPerFlaw) {
        Feed feed = new Feed(count, longestText, eventsPerFlaw);
        EventBatch decoded = EventBatch.of(SCHEMA);
        List<String> direct =
                outcome("direct", count, (slice, source) -> feed.byEvent(slice[0], slice[1], source::event));

        assertThat(direct).hasSizeGreaterThan(count);
        assertThat(outcome("columns", count, (slice, source) -> source.append(filled(feed, slice))))
                .isEqualTo(direct);
        assertThat(outcome("bytes", count, (slice, source) -> {
                    byte[] bytes = bytesOf(filled(feed, slice));
                    byte[] framed = new byte[bytes.length + 9];
                    System.arraycopy(bytes, 0, framed, 5, bytes.length);
                    decoded.decode(framed, 5, bytes.length);
                    source.append(decoded);
                }))
                .isEqualTo(direct);
        assertThat(outcome("copies", count, (slice, source) -> {
                    for (int i = 0, size = filled(feed, slice).size(); i < size; i++) {
                        batch.copyTo(i, source.event()).add();
                    }
                }))
                .isEqualTo(direct);
    }

    @Test
    void damagedBytesAreRefusedOrMakeASoundJournal() {
        byte[] sound = bytesOf(filled(new Feed(20, 3, 2), new int[] {0, 20}));
        SplittableRandom random = new SplittableRandom(1);
        int refused = 0;
        try (Weir weir = engine(new ArrayList<>()).journal(directory).start()) {
            for (int round = 0; round < 3 * sound.length; round++) {
                byte[] bytes = sound.clone();
                bytes[round % bytes.length] ^= (byte) (1 << random.nextInt(8));
                try {
                    batch.decode(bytes, 0, bytes.length);
                } catch (IllegalArgumentException e) {
                    assertThat(e).hasMessageStartingWith("the bytes are no batch of the schema");
                    assertThat(batch.size()).isZero();
                    refused++;
                }
                weir.source("feed").append(batch);
                weir.drain();
            }
        }
        assertThat(refused).isBetween(100, 3 * sound.length - 100);
        assertThat(StateDirectory.verify(directory)).isEmpty();
        for (int cut = 0; cut < sound.length; cut++) {
            int length = cut;
            assertThatIllegalArgumentException().isThrownBy(() -> batch.decode(sound, 0, length));
        }
        assertThatIllegalArgumentException()
                .isThrownBy(() -> batch.decode(Arrays.copyOf(sound, sound.length + 1), 0, sound.length + 1))
                .withMessageContaining("its content ends at byte");
    }

    @Test
    void aBatchOfAnotherSchemaIsRefused() {
        EventBatch other = EventBatch.of(Trades.SCHEMA);
        other.event(1).add();
        byte[] bytes = bytesOf(other);

        assertThatIllegalArgumentException()
                .isThrownBy(() -> batch.decode(bytes, 0, bytes.length))
                .withMessageEndingWith("it was written with other fields");
        try (Weir weir = engine(new ArrayList<>()).start()) {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> weir.source("feed").append(other))
                    .withMessageStartingWith("the batch has the schema");
        }
    }

    @Test
    void aRefusedColumnSetsNothing() {
        long[] two = {-1, 2};
        byte[] utf8 = new byte[4];
        EventBatch.Columns columns = batch.columns(0, 2).set(FEE, two, 1);

        assertThatIndexOutOfBoundsException().isThrownBy(() -> columns.set(SIZE, new long[1]));
        assertThatIndexOutOfBoundsException().isThrownBy(() -> columns.set(PRICE, two, new int[1]));
        assertThatIndexOutOfBoundsException().isThrownBy(() -> columns.set(FEE, new long[1], 3));
        for (int[] offsets : new int[][] {{0, 1}, {0, 3, 2}, {-1, 0, 1}, {0, 1, 5}}) {
            assertThatIndexOutOfBoundsException().isThrownBy(() -> columns.set(SYMBOL, utf8, offsets));
        }
        assertThatIllegalArgumentException().isThrownBy(() -> columns.set(PRICE, two, new int[] {0, 1001}));
        assertThatIllegalArgumentException().isThrownBy(() -> columns.set(PRICE, two, -1001));
        assertThatIllegalArgumentException().isThrownBy(() -> columns.set(Trades.SIZE, two));
        columns.add();

        assertThatIllegalStateException().isThrownBy(columns::add);
        assertThatIllegalStateException().isThrownBy(() -> columns.times(two));
        assertThatIndexOutOfBoundsException().isThrownBy(() -> batch.columns(2, 1));
        assertThatIndexOutOfBoundsException().isThrownBy(() -> batch.get(2));
        assertThatIllegalArgumentException().isThrownBy(() -> batch.columns(0, EventBatch.MAX_EVENTS));
        assertThat(batch.get(0).value(FEE)).isEqualTo(new BigDecimal("-0.1"));
        assertThat(List.of(SIZE, PRICE, SYMBOL)).allMatch(batch.get(0)::isNull);
    }

    @Test
    void eventsThatAreNotAddedLeaveNoTrace() {
        Feed feed = new Feed(50, 3, 1000);
        batch.event(1).set(SYMBOL, "kept").add();
        assertThat(batch.get(0).value(SYMBOL)).isEqualTo("kept");
        batch.event(2).malformed("dropped");
        batch.columns(0, 50).set(SYMBOL, feed.utf8, feed.offsets).offsets(feed.numbers);
        byte[] half = new byte[Event.MAX_BYTES / 2 + 1];
        int[] offsets = {0, 0, half.length};
        assertThatIllegalArgumentException()
                .isThrownBy(batch.columns(0, 2).set(SYMBOL, half, offsets).raw(half, offsets, feed.numbers)::add)
                .withMessage("an event holds at most 8 MB of text");
        batch.columns(1, 3).set(SIZE, new long[] {6, 7, 8}).add();

        assertThat(batch.textBytes()).isEqualTo("kept".length());
        assertThat(batch.get(2).get(SIZE)).isEqualTo(8);
        List<String> seen = new ArrayList<>();
        try (Weir weir = engine(seen).start()) {
            Source source = weir.source("feed");
            source.event(3).set(RATE, 1.0);
            source.append(batch);
            source.commit();
            weir.drain();
            assertThat(source.position()).isEmpty();
        }
        assertThat(seen)
                .map(line -> line.substring(line.indexOf(' ')).replace(" null", ""))
                .containsExactly(" 1970-01-01T00:00:00.000000001Z kept", " 7", " 8");
    }
}
