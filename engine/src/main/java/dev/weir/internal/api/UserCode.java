package dev.weir.internal.api;

import static dev.weir.internal.access.ApiAccess.API;
import static dev.weir.internal.api.SealedTypes.SEALED;

import dev.weir.Aggregator;
import dev.weir.Expr;
import dev.weir.ScanFunction;
import dev.weir.Values;
import dev.weir.internal.failure.UserCodeFailure;
import dev.weir.internal.plan.AggregateKind;
import dev.weir.internal.plan.Node;
import dev.weir.internal.plan.UserAggregate;
import dev.weir.internal.plan.UserFunction;
import dev.weir.internal.value.Type;
import dev.weir.internal.value.Utf8;
import dev.weir.internal.value.Vector;
import java.util.List;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** Lets the core, which knows only vectors, call a user's functions and aggregates. */
public final class UserCode {
    /** Computes one lane from the values of its arguments. */
    public interface Body {
        void compute(Values values, Vector result, int lane);
    }

    private UserCode() {}

    public static Node function(String name, Type type, Expr[] reads, Body body) {
        return new Node.Custom(new Function(name, List.of(reads), body), type, nodes(reads));
    }

    public static Node aggregate(String name, Aggregator aggregator, Expr[] reads) {
        if (aggregator.words() < 1) {
            throw new IllegalArgumentException("the aggregator " + name + " needs at least one word of state");
        }
        Type type = aggregator instanceof Aggregator.OfInteger ? Type.INTEGER : Type.DOUBLE;
        return new Node.Aggregate(
                AggregateKind.CUSTOM, type, nodes(reads), 0, null, new Fold(name, List.of(reads), aggregator));
    }

    /** A scan is an aggregate over all rows so far, which is never merged. */
    public static Node scan(String name, ScanFunction function, Expr[] reads) {
        if (function.words() < 1) {
            throw new IllegalArgumentException("the scan " + name + " needs at least one word of state");
        }
        Type type = function instanceof ScanFunction.OfInteger ? Type.INTEGER : Type.DOUBLE;
        return new Node.Aggregate(
                AggregateKind.CUSTOM, type, nodes(reads), 0, null, new UserScan(name, List.of(reads), function));
    }

    public static void setText(Vector result, int lane, @Nullable CharSequence text) {
        if (text == null) {
            result.setNull(lane);
        } else {
            result.reserve(Utf8.MAX_BYTES_PER_CHAR * text.length());
            result.takeText(lane, Utf8.encode(text, result.bytes, result.used) - result.used);
        }
    }

    /** A full heap is no fault of the code that happened to meet it, and has advice of its own. */
    static UserCodeFailure failure(String culprit, int lane, String values, Throwable thrown) {
        if (thrown instanceof OutOfMemoryError full) {
            throw full;
        }
        return new UserCodeFailure(culprit, lane, values, thrown);
    }

    private static List<Node> nodes(Expr[] reads) {
        return List.of(reads).stream().map(read -> API.node(read)).toList();
    }

    private record Function(String name, List<Expr> reads, Body body) implements UserFunction {
        @Override
        public IntConsumer bind(Vector[] arguments, Vector result) {
            Lanes values = SEALED.newValues(reads, arguments);
            Values shown = (Values) values;
            return lane -> {
                values.lane = lane;
                try {
                    body.compute(shown, result, lane);
                } catch (Throwable e) {
                    throw failure("the function '" + name + "'", lane, values.describe(0, reads.size()), e);
                }
            };
        }

        @Override
        public String toString() {
            return name;
        }
    }

    private record Fold(String name, List<Expr> reads, Aggregator aggregator) implements UserAggregate {
        @Override
        public int words() {
            return aggregator.words();
        }

        @Override
        public int version() {
            return aggregator.version();
        }

        @Override
        public Adder bind(Vector[] arguments) {
            Lanes values = SEALED.newValues(reads, arguments);
            Values shown = (Values) values;
            return (state, at, lane) -> {
                values.lane = lane;
                try {
                    aggregator.add(state, at, shown);
                } catch (Throwable e) {
                    throw failure(method("add"), lane, values.describe(0, reads.size()), e);
                }
            };
        }

        @Override
        public void merge(long[] state, int into, int from) {
            try {
                aggregator.merge(state, into, from);
            } catch (Throwable e) {
                throw failure(method("merge"), UserCodeFailure.NO_LANE, "", e);
            }
        }

        @Override
        public void finish(long[] state, int at, Vector result, int lane) {
            try {
                if (aggregator instanceof Aggregator.OfInteger integer) {
                    result.setLong(lane, integer.result(state, at));
                } else {
                    result.setDouble(lane, ((Aggregator.OfDouble) aggregator).result(state, at));
                }
            } catch (Throwable e) {
                throw failure(method("result"), lane, "", e);
            }
        }

        private String method(String method) {
            return method + "() of the aggregator '" + name + "'";
        }

        @Override
        public String toString() {
            return name;
        }
    }
}
