package dev.weir.formats.read;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The inputs of one stream. Its next record is that of the input whose greatest time is least, or on a tie the first
 * named.
 */
final class StreamInputs {
    final SourceFeeder[] inputs;
    final MergeOrder order;

    StreamInputs(List<SourceFeeder> inputs, MergeOrder order) {
        this.order = order;
        this.inputs = inputs.toArray(SourceFeeder[]::new);
    }

    /** Null if no input is ready. */
    @Nullable
    SourceFeeder next() {
        int next = least(-1);
        return next < 0 ? null : inputs[next];
    }

    /** The greatest time up to which the {@link #next} input keeps its turn. */
    long bound() {
        int chosen = least(-1);
        int rival = least(chosen);
        return rival < 0 ? Long.MAX_VALUE : inputs[rival].greatestTime - (rival < chosen ? 1 : 0);
    }

    private int least(int except) {
        int least = -1;
        for (int i = 0; i < inputs.length; i++) {
            if (i != except
                    && inputs[i].state == SourceFeeder.State.READY
                    && (least < 0 || inputs[i].greatestTime < inputs[least].greatestTime)) {
                least = i;
            }
        }
        return least;
    }
}
