package dev.weir.internal.expr;

import dev.weir.internal.plan.Op;
import dev.weir.internal.value.Decimal128;
import dev.weir.internal.value.Doubles;
import dev.weir.internal.value.Vector;
import java.math.RoundingMode;

/** Arithmetic on doubles. */
final class DoubleKernels {
    private final Decimal128 digits = new Decimal128();
    private final Vector left;
    private final Vector right;
    private final Vector result;

    private DoubleKernels(Vector[] arguments, Vector result) {
        this.left = arguments[0];
        this.right = arguments[arguments.length - 1];
        this.result = result;
    }

    static Kernel of(Op op, Vector[] arguments, Vector result) {
        DoubleKernels kernels = new DoubleKernels(arguments, result);
        Vector x = arguments[0];
        return switch (op) {
            case ADD -> kernels::add;
            case SUBTRACT -> kernels::subtract;
            case MULTIPLY -> kernels::multiply;
            case DIVIDE -> kernels::divide;
            case MODULO -> Kernel.perLane(kernels::modulo);
            case NEGATE -> Kernel.perLane(lane -> result.setDouble(lane, -x.getDouble(lane)));
            case ABS -> Kernel.perLane(lane -> result.setDouble(lane, Math.abs(x.getDouble(lane))));
            case FLOOR -> Kernel.perLane(lane -> kernels.setWhole(lane, Math.floor(x.getDouble(lane))));
            case CEIL -> Kernel.perLane(lane -> kernels.setWhole(lane, Math.ceil(x.getDouble(lane))));
            case ROUND -> Kernel.perLane(kernels::round);
            default -> throw new IllegalArgumentException(op + " is not a function of doubles");
        };
    }

    private void add(int from, int to) {
        for (int lane = from; lane < to; lane++) {
            result.setDouble(lane, left.getDouble(lane) + right.getDouble(lane));
        }
    }

    private void subtract(int from, int to) {
        for (int lane = from; lane < to; lane++) {
            result.setDouble(lane, left.getDouble(lane) - right.getDouble(lane));
        }
    }

    private void multiply(int from, int to) {
        for (int lane = from; lane < to; lane++) {
            result.setDouble(lane, left.getDouble(lane) * right.getDouble(lane));
        }
    }

    private void divide(int from, int to) {
        for (int lane = from; lane < to; lane++) {
            if (right.getDouble(lane) == 0) {
                result.setNull(lane);
            } else {
                result.setDouble(lane, left.getDouble(lane) / right.getDouble(lane));
            }
        }
    }

    private void modulo(int lane) {
        if (right.getDouble(lane) == 0) {
            result.setNull(lane);
        } else {
            result.setDouble(lane, left.getDouble(lane) % right.getDouble(lane));
        }
    }

    /** Adding zero keeps ceil(-0.5) from being -0.0. */
    private void setWhole(int lane, double whole) {
        result.setDouble(lane, whole + 0.0);
    }

    /** Rounds the digits that the double prints as, so that 2.675 gives 2.68 though it is stored as a little less. */
    private void round(int lane) {
        double value = left.getDouble(lane);
        if (Double.isFinite(value)) {
            Doubles.toDecimal(value, digits);
            digits.round(DecimalKernels.digits(right, lane), RoundingMode.HALF_UP);
            value = digits.toDouble();
        }
        result.setDouble(lane, value);
    }
}
