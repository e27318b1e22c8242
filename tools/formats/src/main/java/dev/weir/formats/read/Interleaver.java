package dev.weir.formats.read;

import dev.weir.formats.internal.bytes.Signal;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Takes each record from the stream whose next one ranks least, or on a tie from the first named. */
final class Interleaver {
    /** How many records may pass before the dry inputs and the stop signal are looked at again. */
    private static final int RECORDS_PER_ROUND = 2048;

    private final StreamInputs[] streams;
    private final SourceFeeder[] inputs;
    private final Signal signal;
    private @Nullable SourceFeeder uncommitted;

    Interleaver(List<StreamInputs> streams, Signal signal) {
        this.streams = streams.toArray(StreamInputs[]::new);
        this.signal = signal;
        inputs = streams.stream().flatMap(stream -> Stream.of(stream.inputs)).toArray(SourceFeeder[]::new);
    }

    void run() {
        try {
            for (SourceFeeder input : inputs) {
                input.start();
            }
            while (!signal.isStopped() && wakeDryInputs()) {
                if (!feedOneRound()) {
                    commit();
                    if (hasDryInput()) {
                        signal.await();
                    }
                }
            }
        } catch (InputException e) {
            commit();
            // A stop can interrupt a look-ahead and make it throw. That is not the input's fault, so it is not
            // reported.
            if (!signal.isStopped()) {
                throw e;
            }
        }
        commit();
    }

    /** Returns false if it ran out of records. */
    private boolean feedOneRound() {
        for (StreamInputs stream : streams) {
            stream.order.readClock();
        }
        for (int left = RECORDS_PER_ROUND; left > 0; ) {
            int done = takeTurn(left);
            if (done == 0) {
                return false;
            }
            left -= done;
        }
        return true;
    }

    /** Returns how many records or other steps that took, which is 0 if no input is ready. */
    private int takeTurn(int most) {
        StreamInputs chosen = null;
        SourceFeeder first = null;
        long least = Long.MAX_VALUE;
        long limit = Long.MAX_VALUE;
        for (StreamInputs stream : streams) {
            SourceFeeder next = stream.next();
            if (next == null) {
                continue;
            }
            if (!next.hasRecord()) {
                readOn(next);
                return 1;
            }
            long rank = next.rank(stream.order);
            if (first == null || rank < least) {
                limit = first == null ? limit : least - 1;
                least = rank;
                chosen = stream;
                first = next;
            } else {
                limit = Math.min(limit, rank);
            }
        }
        if (chosen == null || first == null) {
            return 0;
        }
        // Events reach the queries in the order of their commits.
        if (uncommitted != first) {
            commit();
            uncommitted = first;
        }
        return first.feed(first.countUpTo(most, chosen.order, limit), chosen.bound());
    }

    private void readOn(SourceFeeder input) {
        input.readOn();
        if (input.state == SourceFeeder.State.DONE && input.endsSource() && !signal.isStopped()) {
            commit();
            input.source.end();
        }
    }

    /** Returns whether any input is not done. */
    private boolean wakeDryInputs() {
        boolean any = false;
        for (SourceFeeder input : inputs) {
            if (input.state != SourceFeeder.State.DONE) {
                input.state = SourceFeeder.State.READY;
                any = true;
            }
        }
        return any;
    }

    private boolean hasDryInput() {
        for (SourceFeeder input : inputs) {
            if (input.state == SourceFeeder.State.DRY) {
                return true;
            }
        }
        return false;
    }

    private void commit() {
        if (uncommitted != null) {
            uncommitted.source.commit();
            uncommitted = null;
        }
    }
}
