package dev.weir.formats.read;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Takes each record from the input whose greatest time is least, or on a tie from the first named. */
final class Interleaver {
    /** How many records may pass before the dry inputs and the stop signal are looked at again. */
    private static final int RECORDS_PER_ROUND = 2048;

    private final Input[] inputs;
    private final boolean endsSources;
    private final Signal signal;
    private @Nullable Input uncommitted;

    Interleaver(List<Input> inputs, boolean endsSources, Signal signal) {
        this.inputs = inputs.toArray(Input[]::new);
        this.endsSources = endsSources;
        this.signal = signal;
    }

    void run() {
        try {
            for (Input input : inputs) {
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
            // A stop cuts a look ahead short, which is no fault of the input's.
            if (!signal.isStopped()) {
                throw e;
            }
        }
        commit();
    }

    /** Returns false if it ran out of records. */
    private boolean feedOneRound() {
        int left = RECORDS_PER_ROUND;
        while (left > 0) {
            int chosen = least(-1);
            if (chosen < 0) {
                return false;
            }
            Input input = inputs[chosen];
            int rival = least(chosen);
            long bound = rival < 0 ? Long.MAX_VALUE : inputs[rival].greatestTime - (rival < chosen ? 1 : 0);
            // Events reach the queries in the order of their commits.
            if (uncommitted != input) {
                commit();
                uncommitted = input;
            }
            left -= input.feed(left, bound);
            if (input.state == Input.State.DONE && endsSources && !signal.isStopped()) {
                uncommitted = null;
                input.source.end();
            }
        }
        return true;
    }

    private int least(int except) {
        int least = -1;
        for (int i = 0; i < inputs.length; i++) {
            if (i != except
                    && inputs[i].state == Input.State.READY
                    && (least < 0 || inputs[i].greatestTime < inputs[least].greatestTime)) {
                least = i;
            }
        }
        return least;
    }

    /** Returns whether any input is not done. */
    private boolean wakeDryInputs() {
        boolean any = false;
        for (Input input : inputs) {
            if (input.state != Input.State.DONE) {
                input.state = Input.State.READY;
                any = true;
            }
        }
        return any;
    }

    private boolean hasDryInput() {
        for (Input input : inputs) {
            if (input.state == Input.State.DRY) {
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
