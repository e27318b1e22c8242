package dev.weir.internal.expr;

import dev.weir.internal.plan.UserFunction;
import dev.weir.internal.value.Vector;
import java.util.Arrays;
import java.util.function.IntConsumer;

/**
 * Runs a user's function on the lanes that need its value, once on each, however many places of a query use it. In any
 * other lane the result is null. A bad argument makes it bad in either case, without a call.
 */
final class UserCall {
    final Vector result;

    private final IntConsumer body;
    private final Vector[] arguments;
    private final boolean[] computed;

    private boolean used;

    UserCall(UserFunction function, Vector[] arguments, Vector result) {
        body = function.bind(arguments, result);
        this.arguments = arguments;
        this.result = result;
        computed = new boolean[result.values.length];
    }

    /** The instruction for one place that uses the function. The instructions must run in the order in which they were made. */
    Instruction under(Selection selection) {
        if (used) {
            return lanes -> compute(selection);
        }
        used = true;
        return lanes -> {
            result.reset();
            Arrays.fill(computed, 0, lanes, false);
            compute(selection);
            if (selection.count < lanes) {
                fillTheRest(lanes);
            }
        };
    }

    private void compute(Selection selection) {
        for (int i = 0; i < selection.count; i++) {
            int lane = selection.lanes[i];
            if (!computed[lane] && !StrictInstruction.spreadBad(arguments, result, lane)) {
                body.accept(lane);
            }
            computed[lane] = true;
        }
    }

    private void fillTheRest(int lanes) {
        for (int lane = 0; lane < lanes; lane++) {
            if (!computed[lane] && !StrictInstruction.spreadBad(arguments, result, lane)) {
                result.setNull(lane);
            }
        }
    }
}
