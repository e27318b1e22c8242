package dev.weir.internal.expr;

import dev.weir.internal.plan.Op;
import dev.weir.internal.value.Decimal128;
import dev.weir.internal.value.Power;
import dev.weir.internal.value.Type;
import dev.weir.internal.value.Vector;
import java.util.function.DoubleUnaryOperator;

/** Roots, logarithms and powers. They use {@link StrictMath}, since a replay on another machine must give the same bits. */
final class MathKernels {
    private MathKernels() {}

    static Kernel of(Op op, Vector[] arguments, Vector result) {
        Vector x = arguments[0];
        return switch (op) {
            case SQRT -> unary(x, 0, StrictMath::sqrt, result);
            case LN -> unary(x, Double.MIN_VALUE, StrictMath::log, result);
            case LOG10 -> unary(x, Double.MIN_VALUE, StrictMath::log10, result);
            case EXP -> unary(x, Double.NEGATIVE_INFINITY, StrictMath::exp, result);
            case POWER -> power(x, arguments[1], result);
            case SIGN -> sign(x, result);
            default -> throw new IllegalArgumentException(op + " is not a mathematical function");
        };
    }

    /** The function's domain starts at {@code least}. */
    private static Kernel unary(Vector x, double least, DoubleUnaryOperator function, Vector result) {
        return (from, to) -> {
            for (int lane = from; lane < to; lane++) {
                if (x.getDouble(lane) < least) {
                    result.setNull(lane);
                } else {
                    set(result, lane, function.applyAsDouble(x.getDouble(lane)));
                }
            }
        };
    }

    private static Kernel power(Vector bases, Vector exponents, Vector result) {
        Power power = new Power();
        return Kernel.perLane(lane -> {
            double base = bases.getDouble(lane);
            double exponent = exponents.getDouble(lane);
            boolean fraction = Math.floor(exponent) < exponent;
            if (base == 0 ? exponent < 0 : base < 0 && fraction) {
                result.setNull(lane);
            } else {
                set(result, lane, power.of(base, exponent));
            }
        });
    }

    private static Kernel sign(Vector x, Vector result) {
        Decimal128 decimal = new Decimal128();
        return Kernel.perLane(lane -> result.setLong(
                lane,
                x.type == Type.DOUBLE
                        ? (long) Math.signum(x.getDouble(lane))
                        : decimal.set(x, lane).signum()));
    }

    /** Stores the canonical NaN, since a NaN's bits can depend on the machine. */
    private static void set(Vector result, int lane, double value) {
        result.setLong(lane, Double.doubleToLongBits(value));
    }
}
