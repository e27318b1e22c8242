package dev.weir.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.Expr;
import dev.weir.Weir;
import dev.weir.model.Options.Watermarks;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The state of random dataflows on input that goes on and on. */
class DataflowStateTest {
    private static final int EARLY_ROUNDS = 60;
    private static final int LATER_ROUNDS = 600;
    private static final int EVENTS_PER_COMMIT = 6;

    @Test
    void staysFlatWithEverNewKeysWhereverTheRulesAllowAndElseWithTheSameKeys() {
        Property.forScenarios(12, seed -> Dataflow.large(seed).with(List.of()), DataflowStateTest::checkFlat);
        Property.forScenarios(12, seed -> Dataflow.ordered(seed).with(List.of()), DataflowStateTest::checkFlat);
    }

    private static void checkFlat(Dataflow dataflow) {
        Watermarks driver = dataflow.feeds.get(0).options().watermarks();
        if (driver == Watermarks.BATCH || (dataflow.last instanceof OptionStage last && last.keepsEveryWindow())) {
            return;
        }
        AtomicLong clock = dataflow.newClock();
        try (Weir weir = dataflow.builder(clock)
                .query("q", dataflow.query(), row -> {}, reject -> {})
                .start()) {
            Traffic traffic = new Traffic(dataflow, weir, clock);
            long earlySnapshot = 0;
            for (int round = 0; round < EARLY_ROUNDS; round++) {
                traffic.send();
                earlySnapshot = Math.max(earlySnapshot, round % 5 == 0 ? snapshotBytes(weir) : 0);
            }
            long earlyMemory = weir.metrics().queries().get(0).stateBytes();
            IntStream.range(0, LATER_ROUNDS).forEach(round -> traffic.send());

            assertThat(snapshotBytes(weir)).as("a snapshot's bytes").isLessThan(2 * earlySnapshot);
            assertThat(weir.metrics().queries().get(0).stateBytes())
                    .as("memory")
                    .isLessThanOrEqualTo(3 * earlyMemory);
        }
    }

    private static long snapshotBytes(Weir weir) {
        ByteArrayOutputStream state = new ByteArrayOutputStream();
        try {
            weir.save(state);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return state.size();
    }

    /** Events a little out of order from every source, but for some that have ended or are idle. */
    private static final class Traffic {
        private final Dataflow dataflow;
        private final Weir weir;
        private final AtomicLong clock;
        private final Dice dice;
        private final Map<String, Feed> senders = new LinkedHashMap<>();
        private long now;
        private long line;

        Traffic(Dataflow dataflow, Weir weir, AtomicLong clock) {
            this.dataflow = dataflow;
            this.weir = weir;
            this.clock = clock;
            dice = new Dice(~dataflow.seed());
            now = clock.get();
            for (Feed feed : dataflow.feeds) {
                for (String source : feed.options().sources()) {
                    if (senders.isEmpty() || !dice.oneIn(4)) {
                        senders.put(source, feed);
                    } else if (feed.options().idle() == null) {
                        weir.source(source).end();
                    }
                }
            }
        }

        void send() {
            now += EVENTS_PER_COMMIT * dataflow.unit;
            clock.set(now);
            senders.forEach((source, feed) -> {
                List<Input> events = Stream.generate(() -> event(feed))
                        .limit(EVENTS_PER_COMMIT)
                        .toList();
                Script.play(new Step.Commit(source, events), weir, clock);
                if (feed.options().watermarks() == Watermarks.EXPLICIT) {
                    Script.play(new Step.Watermark(source, now), weir, clock);
                }
            });
            Feed table = dataflow.feeds.get(dataflow.feeds.size() - 1);
            Script.play(
                    new Step.Change(
                            table.stream(), dice.oneIn(3), List.of(event(table).at(null))),
                    weir,
                    clock);
        }

        private Input event(Feed feed) {
            long firstKey = dataflow.last.remembersKeys() ? 0 : line / 40;
            Map<Expr, Object> values = new HashMap<>();
            values.put(feed.fields().get(Column.K), "key " + (firstKey + dice.between(0, 2)));
            values.put(feed.fields().get(Column.V), (long) dice.between(0, 2));
            values.put(feed.fields().get(Column.P), BigDecimal.ONE);
            values.put(feed.fields().get(Column.A), ++line);
            Expr spoilt = dice.oneIn(8) ? feed.fields().get(dice.pick(List.of(Column.K, Column.V, Column.P))) : null;
            values.remove(spoilt);
            long time = now + dice.between(-2, EVENTS_PER_COMMIT) * dataflow.unit;
            return new Input(line, time, values, dice.oneIn(2) ? spoilt : null, false);
        }
    }
}
