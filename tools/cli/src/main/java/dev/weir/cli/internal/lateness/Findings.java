package dev.weir.cli.internal.lateness;

import dev.weir.cli.internal.Words;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How late a stream's events were.
 *
 * @param dropped the events that a run with no delay drops from tumbling windows of this size; with no window, the most
 *     that any window could drop
 */
record Findings(
        long events,
        long withoutTime,
        Tally outOfOrder,
        List<OfSource> sources,
        @Nullable Duration window,
        Tally dropped) {
    /** The recommended delay drops at most one event in this many. */
    static final int TOLERANCE = 1_000;

    record OfSource(String name, long events, Tally outOfOrder) {}

    record Choice(Duration delay, long dropped) {}

    /** The delays to report: zero, the round delays that still drop events, and the least that drops none. */
    List<Choice> choices() {
        List<Choice> choices = new ArrayList<>(List.of(new Choice(Duration.ZERO, dropped.total())));
        for (int rung = dropped.lowestRung(); rung < Tally.LADDER.size() && dropped.droppedAt(rung) > 0; rung++) {
            choices.add(new Choice(Tally.LADDER.get(rung), dropped.droppedAt(rung)));
        }
        if (dropped.total() > 0) {
            choices.add(new Choice(keepsAll(), 0));
        }
        return choices;
    }

    Duration keepsAll() {
        return Words.roundUp(dropped.worst());
    }

    Choice recommended() {
        return choices().stream()
                .filter(choice -> choice.dropped() <= (events - withoutTime) / TOLERANCE)
                .findFirst()
                .orElseThrow();
    }
}
