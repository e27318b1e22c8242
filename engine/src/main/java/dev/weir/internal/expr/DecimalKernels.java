package dev.weir.internal.expr;

import dev.weir.internal.plan.Op;
import dev.weir.internal.value.Decimal128;
import dev.weir.internal.value.Vector;
import java.math.RoundingMode;

/** Arithmetic on decimals. */
final class DecimalKernels {
    /** More digits than any scale has, and few enough that differences of scales fit in an int. */
    private static final int MAX_ROUNDING_DIGITS = 1 << 29;

    private final Decimal128 value = new Decimal128();
    private final Vector left;
    private final Vector right;
    private final Vector result;

    private DecimalKernels(Vector[] arguments, Vector result) {
        this.left = arguments[0];
        this.right = arguments[arguments.length - 1];
        this.result = result;
    }

    static Kernel of(Op op, Vector[] arguments, Vector result) {
        DecimalKernels kernels = new DecimalKernels(arguments, result);
        return switch (op) {
            case ADD -> kernels::add;
            case SUBTRACT -> kernels::subtract;
            case MULTIPLY -> kernels::multiply;
            case MODULO -> Kernel.perLane(kernels::modulo);
            case DIVIDE -> Kernel.perLane(kernels::divide);
            case NEGATE -> Kernel.perLane(kernels::negate);
            case ABS -> Kernel.perLane(kernels::abs);
            case FLOOR -> Kernel.perLane(lane -> kernels.round(lane, 0, RoundingMode.FLOOR));
            case CEIL -> Kernel.perLane(lane -> kernels.round(lane, 0, RoundingMode.CEILING));
            case ROUND -> Kernel.perLane(lane -> kernels.round(lane, digits(arguments[1], lane), RoundingMode.HALF_UP));
            case FIT ->
                Kernel.perLane(lane -> kernels.fit(lane, digits(arguments[1], lane), digits(arguments[2], lane)));
            default -> throw new IllegalArgumentException(op + " is not a function of decimals");
        };
    }

    /** Reads an argument that is a number of digits, clamped so that arithmetic on scales cannot overflow. */
    static int digits(Vector integers, int lane) {
        return (int) Math.max(-MAX_ROUNDING_DIGITS, Math.min(integers.values[lane], MAX_ROUNDING_DIGITS));
    }

    private void add(int from, int to) {
        for (int lane = from; lane < to; lane++) {
            value.set(left, lane).add(right.highs[lane], right.values[lane], right.scales[lane]);
            value.storeIn(result, lane);
        }
    }

    private void subtract(int from, int to) {
        for (int lane = from; lane < to; lane++) {
            value.set(left, lane).subtract(right.highs[lane], right.values[lane], right.scales[lane]);
            value.storeIn(result, lane);
        }
    }

    private void multiply(int from, int to) {
        for (int lane = from; lane < to; lane++) {
            value.set(left, lane).multiply(right.highs[lane], right.values[lane], right.scales[lane]);
            value.storeIn(result, lane);
        }
    }

    private void modulo(int lane) {
        if (dividesByZero(lane)) {
            result.setNull(lane);
        } else {
            value.set(left, lane).remainder(right.highs[lane], right.values[lane], right.scales[lane]);
            value.storeIn(result, lane);
        }
    }

    private void divide(int lane) {
        if (dividesByZero(lane)) {
            result.setNull(lane);
        } else {
            value.set(left, lane);
            result.setDouble(lane, value.dividedBy(right.highs[lane], right.values[lane], right.scales[lane]));
        }
    }

    private boolean dividesByZero(int lane) {
        return (right.highs[lane] | right.values[lane]) == 0;
    }

    private void negate(int lane) {
        value.set(left, lane).negate();
        value.storeIn(result, lane);
    }

    private void abs(int lane) {
        if (value.set(left, lane).signum() < 0) {
            value.negate();
        }
        value.storeIn(result, lane);
    }

    private void round(int lane, int digits, RoundingMode mode) {
        value.set(left, lane).round(digits, mode);
        if (value.scale < 0 && value.signum() == 0) {
            value.scale = 0;
        }
        value.storeIn(result, lane);
    }

    private void fit(int lane, int precision, int scale) {
        if (value.set(left, lane).fit(precision, scale)) {
            value.storeIn(result, lane);
        } else {
            result.setBad(lane, Vector.FAILED_CAST);
        }
    }
}
