package dev.weir.internal.api;

import static dev.weir.internal.api.SealedTypes.SEALED;

import dev.weir.Expr;
import dev.weir.ScanFunction;
import dev.weir.Values;
import dev.weir.internal.plan.UserAggregate;
import dev.weir.internal.value.Vector;
import java.util.List;

/** A user's scan as an aggregate. The word after the user's holds the last row's result. */
record UserScan(String name, List<Expr> reads, ScanFunction function) implements UserAggregate {
    @Override
    public int words() {
        return function.words() + 1;
    }

    @Override
    public int version() {
        return function.version();
    }

    @Override
    public Adder bind(Vector[] arguments) {
        Lanes values = SEALED.newValues(reads, arguments);
        Values shown = (Values) values;
        int result = function.words();
        return (state, at, lane) -> {
            values.lane = lane;
            try {
                state[at + result] = function instanceof ScanFunction.OfInteger integer
                        ? integer.next(state, at, shown)
                        : Double.doubleToLongBits(((ScanFunction.OfDouble) function).next(state, at, shown));
            } catch (Throwable e) {
                throw UserCode.failure("the scan '" + name + "'", lane, values.describe(0, reads.size()), e);
            }
        };
    }

    @Override
    public void merge(long[] state, int into, int from) {
        throw new IllegalStateException("a scan's frame never loses a row, so it is never merged");
    }

    @Override
    public void finish(long[] state, int at, Vector result, int lane) {
        result.setLong(lane, state[at + function.words()]);
    }

    @Override
    public String toString() {
        return name;
    }
}
