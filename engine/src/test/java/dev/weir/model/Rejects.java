package dev.weir.model;

import dev.weir.Reject;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What the steps of a dataflow reject. An event is rejected once, for the reason of any step that refuses it. */
final class Rejects {
    /** A reject, with the line of its event or {@link Fact#MADE}. */
    record Entry(int moment, long event, Reject.Reason reason) {}

    private final List<Entry> entries = new ArrayList<>();

    void add(Fact fact, Reject.Reason reason) {
        entries.add(new Entry(fact.moment(), fact.event(), reason));
    }

    /** Rejects the row if it is of no such use, and says whether it did. */
    boolean judge(Fact fact, Use use) {
        Optional<Reject.Reason> verdict = verdict(fact, use);
        verdict.ifPresent(reason -> add(fact, reason));
        return verdict.isPresent();
    }

    static Optional<Reject.Reason> verdict(Fact fact, Use use) {
        if (use.timed() && fact.timeless()) {
            return Optional.of(Reject.Reason.NO_TIME);
        }
        return use.columns().stream().map(fact::get).anyMatch(Fact.BAD::equals)
                ? Optional.of(Reject.Reason.BAD_VALUE)
                : Optional.empty();
    }

    void check(List<Entry> actual) {
        Agreement.same(
                "rejected events",
                events(entries).distinct().toList(),
                events(actual).toList());
        Agreement.same("rejected rows", rows(entries), rows(actual));
        Agreement.require(entries.containsAll(actual), "rejects", entries, actual);
    }

    private static Stream<Long> events(List<Entry> rejects) {
        return rejects.stream()
                .map(Entry::event)
                .filter(event -> event != Fact.MADE)
                .sorted();
    }

    private static List<Entry> rows(List<Entry> rejects) {
        return rejects.stream()
                .filter(reject -> reject.event == Fact.MADE)
                .sorted(Comparator.comparingInt(Entry::moment).thenComparing(Entry::reason))
                .toList();
    }
}
