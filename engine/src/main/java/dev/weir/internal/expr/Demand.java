package dev.weir.internal.expr;

import dev.weir.internal.plan.Op;
import dev.weir.internal.value.Vector;

/** What is needed of an expression: in which lanes, and whether null would do in place of false, as it does in WHERE. */
record Demand(Selection lanes, boolean nullIsFalse) {
    boolean covers(Demand other) {
        return other.lanes.isWithin(lanes) && (other.nullIsFalse || !nullIsFalse);
    }

    /** What a call needs of its argument at {@code index}, given the vectors of the arguments before it. */
    Demand ofArgument(Op op, int index, Vector[] arguments) {
        boolean connective = op == Op.AND || op == Op.OR;
        if (index == 0) {
            return new Demand(lanes, op == Op.CHOOSE || (connective && nullIsFalse));
        }
        Vector first = arguments[0];
        Selection needed = switch (op) {
            case AND -> lanes.where(lane -> !settlesAnd(first, lane));
            case OR -> lanes.where(lane -> !first.isTrue(lane));
            case CHOOSE -> lanes.where(lane -> first.states[lane] != Vector.BAD && first.isTrue(lane) == (index == 1));
            case COALESCE -> lanes.where(lane -> areNull(arguments, index, lane));
            default -> lanes;
        };
        return new Demand(needed, nullIsFalse && (connective || op == Op.CHOOSE));
    }

    /** After a null, AND is null or false, and only the other side can tell which. */
    private boolean settlesAnd(Vector side, int lane) {
        return side.isPresent(lane) ? !side.isTrue(lane) : nullIsFalse && side.states[lane] == Vector.NULL;
    }

    private static boolean areNull(Vector[] arguments, int count, int lane) {
        for (int i = 0; i < count; i++) {
            if (arguments[i].states[lane] != Vector.NULL) {
                return false;
            }
        }
        return true;
    }
}
