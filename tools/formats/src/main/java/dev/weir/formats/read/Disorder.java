package dev.weir.formats.read;

import java.time.Duration;
import java.util.Locale;
import java.util.Optional;

/** Watches one source's times for the two usual causes of many late events. */
final class Disorder {
    private static final long NO_TIME = Long.MIN_VALUE;

    private String file = "";
    private long previous = NO_TIME;
    private long rises;
    private long falls;

    // These describe the record with the greatest time so far: that time, the greatest time before it, its line, and
    // how many later records have had a time between the two.
    private long greatest = NO_TIME;
    private long before = NO_TIME;
    private long line;
    private long overtaken;

    // These describe the record that has overtaken the most others.
    private String worstFile = "";
    private long worstLine;
    private long worstLead;
    private long mostOvertaken;

    void startFile(String name) {
        file = name;
    }

    void note(long time, long atLine) {
        if (time == NO_TIME) {
            return;
        }
        rises += time > previous && previous != NO_TIME ? 1 : 0;
        falls += time < previous ? 1 : 0;
        previous = time;
        if (time > greatest) {
            before = greatest;
            greatest = time;
            line = atLine;
            overtaken = 0;
        } else if (time >= before && time < greatest && ++overtaken > mostOvertaken) {
            mostOvertaken = overtaken;
            worstFile = file;
            worstLine = line;
            worstLead = greatest - (before == NO_TIME ? time : before);
        }
    }

    /** Explains this many late events, if a file that runs backwards or one record far ahead accounts for most. */
    Optional<String> explain(long late) {
        if (falls > 4 * rises) {
            return Optional.of(file + " runs backwards in time. --batch takes events in any order.");
        }
        return mostOvertaken < Math.max(5, late / 2)
                ? Optional.empty()
                : Optional.of(worstFile + ", line " + worstLine + " is "
                        + Duration.ofNanos(worstLead).toString().substring(2).toLowerCase(Locale.ROOT)
                        + " ahead of the events around it, and made them late."
                        + " If its clock is wrong, leave it out; on a live input, --max-ahead rejects such an event.");
    }
}
