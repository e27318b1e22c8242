package dev.weir.internal.watch;

import dev.weir.internal.core.Observer;
import dev.weir.internal.core.QueryMachine;
import dev.weir.internal.core.Verdict;
import dev.weir.internal.value.Vector;
import dev.weir.internal.window.Change;
import java.util.Arrays;

/** The taps on one query. Watchers ask for changes, and the query's thread makes them between records, with no lock. */
public final class Taps implements Observer {
    private final QueryMachine machine;
    private Tap[] active = new Tap[0];
    private volatile Tap[] wanted = active;
    private volatile boolean asked;
    private volatile boolean stopped;

    public Taps(QueryMachine machine) {
        this.machine = machine;
    }

    synchronized void add(Tap tap) {
        Tap[] more = Arrays.copyOf(wanted, wanted.length + 1);
        more[more.length - 1] = tap;
        wanted = more;
        ask();
    }

    synchronized void remove(Tap tap) {
        wanted = Arrays.stream(wanted).filter(other -> !other.equals(tap)).toArray(Tap[]::new);
        ask();
    }

    void ask() {
        asked = true;
    }

    public boolean isAsked() {
        return asked;
    }

    /** The query has had its last record, so its watchers may now read it themselves. */
    public void stop() {
        stopped = true;
    }

    boolean hasStopped() {
        return stopped;
    }

    /** Does what watchers have asked for. Between records only. */
    public void serve() {
        if (asked) {
            asked = false;
            active = wanted;
            machine.observe(active.length == 0 ? null : this);
            for (Tap tap : active) {
                tap.serve();
            }
        }
    }

    public void afterRecord() {
        for (Tap tap : active) {
            tap.afterRecord();
        }
    }

    @Override
    public void onRow(long number, Change change, long windowStart, long windowEnd, Vector[] columns, int lane) {
        for (Tap tap : active) {
            tap.onRow(number, change, windowStart, windowEnd, columns, lane);
        }
    }

    @Override
    public void onReject(int lane, Verdict reason) {
        for (Tap tap : active) {
            tap.onReject(lane, reason);
        }
    }

    @Override
    public void onPartlyLate(int lane) {
        for (Tap tap : active) {
            tap.onPartlyLate(lane);
        }
    }

    @Override
    public void onDuplicate(int lane) {
        for (Tap tap : active) {
            tap.onDuplicate(lane);
        }
    }
}
