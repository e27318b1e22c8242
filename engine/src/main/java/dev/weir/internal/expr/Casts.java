package dev.weir.internal.expr;

import dev.weir.internal.value.Decimal128;
import dev.weir.internal.value.Doubles;
import dev.weir.internal.value.Type;
import dev.weir.internal.value.Vector;
import dev.weir.internal.value.ZoneOffsets;
import java.math.RoundingMode;
import java.util.function.Supplier;

/** Converts between types. A timestamp counts as its nanoseconds, and a boolean as 0 or 1. */
final class Casts {
    private final Decimal128 decimal = new Decimal128();
    private final Vector source;
    private final Vector result;

    private Casts(Vector source, Vector result) {
        this.source = source;
        this.result = result;
    }

    static Kernel of(Vector source, Vector result, Supplier<ZoneOffsets> zone) {
        if (source.type == result.type) {
            return Kernel.perLane(lane -> result.copy(lane, source, lane));
        }
        if (source.type == Type.TEXT) {
            return TextCasts.parse(source, result, zone);
        }
        Casts casts = new Casts(source, result);
        return switch (result.type) {
            case TEXT -> TextCasts.format(source, result, zone);
            case INTEGER, TIMESTAMP -> casts.toLong();
            case DECIMAL -> source.type == Type.DOUBLE ? Kernel.perLane(casts::doubleToDecimal) : casts::longToDecimal;
            case DOUBLE -> source.type == Type.DECIMAL ? casts::decimalToDouble : casts::longToDouble;
            case BOOLEAN -> Kernel.perLane(lane -> result.setLong(lane, casts.isZero(lane) ? 0 : 1));
        };
    }

    /** Stores a decimal's whole part. */
    static void setWhole(Vector result, int lane, Decimal128 value) {
        value.round(0, RoundingMode.DOWN);
        if (value.fit(Decimal128.MAX_DIGITS, 0) && value.isCompact()) {
            result.setLong(lane, value.low);
        } else {
            result.setBad(lane, Vector.FAILED_CAST);
        }
    }

    /** Stores the double nearest to a decimal. */
    static void setNearest(Vector result, int lane, Decimal128 value) {
        double nearest = value.toDouble();
        if (Double.isFinite(nearest)) {
            result.setDouble(lane, nearest);
        } else {
            result.setBad(lane, Vector.FAILED_CAST);
        }
    }

    private Kernel toLong() {
        return switch (source.type) {
            case DECIMAL -> Kernel.perLane(lane -> setWhole(result, lane, decimal.set(source, lane)));
            case DOUBLE -> Kernel.perLane(this::doubleToLong);
            default -> Kernel.perLane(lane -> result.setLong(lane, source.values[lane]));
        };
    }

    private void doubleToLong(int lane) {
        double value = source.getDouble(lane);
        if (value >= -0x1p63 && value < 0x1p63) {
            result.setLong(lane, (long) value);
        } else {
            result.setBad(lane, Vector.FAILED_CAST);
        }
    }

    private void doubleToDecimal(int lane) {
        double value = source.getDouble(lane);
        if (Double.isFinite(value)) {
            Doubles.toDecimal(value, decimal);
            decimal.storeIn(result, lane);
        } else {
            result.setBad(lane, Vector.FAILED_CAST);
        }
    }

    private void longToDecimal(int from, int to) {
        for (int lane = from; lane < to; lane++) {
            result.setDecimal(lane, source.values[lane] >> 63, source.values[lane], 0);
        }
    }

    private void longToDouble(int from, int to) {
        for (int lane = from; lane < to; lane++) {
            result.setDouble(lane, (double) source.values[lane]);
        }
    }

    private void decimalToDouble(int from, int to) {
        for (int lane = from; lane < to; lane++) {
            setNearest(result, lane, decimal.set(source, lane));
        }
    }

    private boolean isZero(int lane) {
        return switch (source.type) {
            case DECIMAL -> decimal.set(source, lane).signum() == 0;
            case DOUBLE -> source.getDouble(lane) == 0;
            default -> source.values[lane] == 0;
        };
    }
}
