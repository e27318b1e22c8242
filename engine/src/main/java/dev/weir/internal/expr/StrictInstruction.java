package dev.weir.internal.expr;

import dev.weir.internal.value.Vector;

/** A function that needs all its arguments: a bad one makes it bad, and else a null one makes it null. */
final class StrictInstruction implements Instruction {
    private final Kernel kernel;
    private final Vector[] arguments;
    private final Vector result;

    StrictInstruction(Kernel kernel, Vector[] arguments, Vector result) {
        this.kernel = kernel;
        this.arguments = arguments;
        this.result = result;
    }

    @Override
    public void run(int lanes) {
        result.reset();
        int from = 0;
        if (!allDense()) {
            for (int lane = 0; lane < lanes; lane++) {
                if (!allPresent(lane)) {
                    kernel.compute(from, lane);
                    from = lane + 1;
                    if (!spreadBad(arguments, result, lane)) {
                        result.setNull(lane);
                    }
                }
            }
        }
        kernel.compute(from, lanes);
    }

    /** Gives the result the cause of the first bad argument, and says whether there was one. */
    static boolean spreadBad(Vector[] arguments, Vector result, int lane) {
        for (Vector argument : arguments) {
            if (argument.states[lane] == Vector.BAD) {
                result.setBad(lane, argument.values[lane]);
                return true;
            }
        }
        return false;
    }

    private boolean allDense() {
        for (Vector argument : arguments) {
            if (!argument.dense) {
                return false;
            }
        }
        return true;
    }

    private boolean allPresent(int lane) {
        for (Vector argument : arguments) {
            if (!argument.isPresent(lane)) {
                return false;
            }
        }
        return true;
    }
}
