package dev.weir.internal.expr;

import dev.weir.internal.value.Type;
import dev.weir.internal.value.Vector;

/** The functions that can have a value though an argument has none. */
final class LenientInstructions {
    private LenientInstructions() {}

    static Instruction and(Vector[] sides, Vector result) {
        return connective(0, sides, result);
    }

    static Instruction or(Vector[] sides, Vector result) {
        return connective(1, sides, result);
    }

    static Instruction isNull(Vector value, Vector result) {
        return lanes -> {
            result.reset();
            for (int lane = 0; lane < lanes; lane++) {
                if (value.states[lane] == Vector.BAD) {
                    result.setBad(lane, value.values[lane]);
                } else {
                    result.setLong(lane, value.isPresent(lane) ? 0 : 1);
                }
            }
        };
    }

    static Instruction choose(Vector condition, Vector then, Vector otherwise, Vector result) {
        return lanes -> {
            result.reset();
            for (int lane = 0; lane < lanes; lane++) {
                if (condition.states[lane] == Vector.BAD) {
                    result.setBad(lane, condition.values[lane]);
                } else {
                    result.copy(lane, condition.isTrue(lane) ? then : otherwise, lane);
                }
            }
        };
    }

    static Instruction coalesce(Vector[] choices, Vector result) {
        return lanes -> {
            result.reset();
            for (int lane = 0; lane < lanes; lane++) {
                int chosen = 0;
                while (chosen < choices.length - 1 && choices[chosen].states[lane] == Vector.NULL) {
                    chosen++;
                }
                result.copy(lane, choices[chosen], lane);
            }
        };
    }

    static Instruction extreme(Vector[] choices, boolean greatest, Vector result) {
        return lanes -> {
            result.reset();
            for (int lane = 0; lane < lanes; lane++) {
                if (!StrictInstruction.spreadBad(choices, result, lane)) {
                    Vector best = choices[0];
                    for (int i = 1; i < choices.length; i++) {
                        best = beats(choices[i], best, lane, greatest) ? choices[i] : best;
                    }
                    result.copy(lane, best, lane);
                }
            }
        };
    }

    /** Of 1.0 and 1.00 the longer wins, as in {@code min} and {@code max}. */
    private static boolean beats(Vector choice, Vector best, int lane, boolean greatest) {
        if (!choice.isPresent(lane) || !best.isPresent(lane)) {
            return choice.isPresent(lane);
        }
        int order = Comparisons.compare(choice, best, lane);
        return order != 0
                ? (order > 0) == greatest
                : choice.type == Type.DECIMAL && choice.scales[lane] > best.scales[lane];
    }

    static Instruction nullIfBad(Vector value, Vector result) {
        return lanes -> {
            result.reset();
            for (int lane = 0; lane < lanes; lane++) {
                if (value.isPresent(lane)) {
                    result.copy(lane, value, lane);
                } else {
                    result.setNull(lane);
                }
            }
        };
    }

    /** AND or OR: a side whose value is {@code deciding} settles it. */
    private static Instruction connective(long deciding, Vector[] sides, Vector result) {
        Vector left = sides[0];
        Vector right = sides[1];
        return lanes -> {
            result.reset();
            for (int lane = 0; lane < lanes; lane++) {
                if (left.isPresent(lane) && right.isPresent(lane)) {
                    long a = left.values[lane];
                    long b = right.values[lane];
                    result.setLong(lane, deciding == 0 ? a & b : a | b);
                } else if (has(left, lane, deciding) || has(right, lane, deciding)) {
                    result.setLong(lane, deciding);
                } else if (!StrictInstruction.spreadBad(sides, result, lane)) {
                    result.setNull(lane);
                }
            }
        };
    }

    private static boolean has(Vector side, int lane, long value) {
        return side.isPresent(lane) && side.values[lane] == value;
    }
}
