package dev.weir.internal.aggregate;

import dev.weir.internal.state.MemoryBudget;
import dev.weir.internal.value.Vector;

/** A count or a sum: what an average divides, or divides by. */
abstract class Total extends NullSkipping {
    Total(Vector... arguments) {
        super(arguments);
    }

    static Total sumOf(Vector numbers, MemoryBudget budget) {
        return switch (numbers.type) {
            case INTEGER -> new IntegerSum(numbers, budget);
            case DECIMAL -> new DecimalSum(numbers);
            case DOUBLE -> new DoubleSum(numbers);
            default -> throw new IllegalArgumentException("a sum takes numbers, not " + numbers.type.label());
        };
    }

    /** Sets a quotient's operand to the total, which is zero if there were no events. */
    abstract void load(long[] cells, int at, WideNumber operand);
}
