package dev.weir.model;

import static dev.weir.Expressions.literal;
import static dev.weir.model.OverCall.Trait.AWAITS_PEERS;
import static dev.weir.model.OverCall.Trait.EMPTIES;
import static dev.weir.model.OverCall.Trait.FILTERS;
import static dev.weir.model.OverCall.Trait.ORDERED;

import dev.weir.Expr;
import dev.weir.Over;
import dev.weir.ScanFunction;
import dev.weir.Values;
import dev.weir.model.OverCall.Partition;
import dev.weir.model.OverCall.Trait;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;

/** The functions with OVER, by their definitions. */
final class OverCalls {
    /** Keeps the usual values away from whole numbers, which an error in the last bit would cut either way. */
    private static final double NUDGE = 0.1371;

    /** The rows or the nanoseconds that an aggregate reaches back, or null for all. */
    record Frame(Unit unit, Long reach) {
        enum Unit {
            ROWS,
            RANGE,
            /** RANGE UNBOUNDED PRECEDING, which an order implies. */
            IMPLIED,
            WHOLE_PARTITION
        }

        private Over of(Over over) {
            return switch (unit) {
                case ROWS -> reach == null ? over.rows() : over.rows(reach);
                case RANGE -> reach == null ? over.range() : over.range(Duration.ofNanos(reach));
                case IMPLIED, WHOLE_PARTITION -> over;
            };
        }

        private boolean holds(Partition partition, int current, int other) {
            long back = unit == Unit.ROWS ? current - other : partition.timeAt(current) - partition.timeAt(other);
            return unit == Unit.WHOLE_PARTITION || (back >= 0 && (reach == null || back <= reach));
        }
    }

    enum Ranking {
        ROW_NUMBER,
        RANK,
        DENSE_RANK
    }

    private OverCalls() {}

    /** The measure is made from the expression for each column. */
    static OverCall aggregate(Function<Map<Column, Expr>, Measure> measure, Frame frame, Set<Trait> own) {
        Measure defined = measure.apply(Partition.FIELDS);
        Set<Trait> traits = EnumSet.noneOf(Trait.class);
        traits.addAll(own);
        switch (frame.unit) {
            case ROWS -> traits.add(ORDERED);
            case RANGE, IMPLIED ->
                traits.addAll(frame.reach == null ? Set.of(AWAITS_PEERS) : Set.of(AWAITS_PEERS, EMPTIES));
            case WHOLE_PARTITION -> {}
        }
        return new OverCall(
                defined + " " + frame,
                traits,
                (over, columns) -> frame.of(over).of(measure.apply(columns).expr()),
                row -> Column.ALL.stream()
                        .filter(Partition.FIELDS::containsKey)
                        .filter(column ->
                                defined.reads().apply(Partition.event(row, 0L)).contains(Partition.FIELDS.get(column)))
                        .toList(),
                (partition, index) ->
                        defined.of(IntStream.range(0, partition.rows().size())
                                .filter(other -> frame.holds(partition, index, other))
                                .mapToObj(partition.events()::get)
                                .toList()));
    }

    /** Over the rows whose V is below a limit. */
    static OverCall filtered(Function<Map<Column, Expr>, Measure> measure, long limit, Frame frame, Set<Trait> own) {
        Set<Trait> traits = EnumSet.of(FILTERS);
        traits.addAll(own);
        return aggregate(
                columns -> {
                    Expr v = columns.get(Column.V);
                    return measure.apply(columns)
                            .filter(Term.onValue(v.lessThan(literal(limit)), v, value -> (Long) value < limit));
                },
                frame,
                traits);
    }

    static OverCall lag(Column column, int distance) {
        return new OverCall(
                "lag " + column + " " + distance,
                Set.of(ORDERED),
                (over, columns) -> over.lag(columns.get(column), distance),
                row -> List.of(column),
                (partition, index) -> index < distance
                        ? null
                        : partition.rows().get(index - distance).get(column));
    }

    static OverCall lagOfVOr(int distance, long otherwise) {
        OverCall lag = lag(Column.V, distance);
        return new OverCall(
                lag + " or " + otherwise,
                Set.of(ORDERED),
                (over, columns) -> over.lag(columns.get(Column.V), distance, literal(otherwise)),
                lag.reads(),
                (partition, index) ->
                        index < distance ? (Object) otherwise : lag.value().apply(partition, index));
    }

    static OverCall increaseOfP() {
        return new OverCall(
                "increase",
                Set.of(ORDERED),
                (over, columns) -> over.increase((Expr.OfDecimal) columns.get(Column.P)),
                row -> List.of(Column.P),
                (partition, index) -> {
                    List<Object> earlier = partition.before(index, Column.P);
                    BigDecimal value = (BigDecimal) partition.rows().get(index).get(Column.P);
                    if (value == null || earlier.isEmpty()) {
                        return null;
                    }
                    BigDecimal last = (BigDecimal) earlier.get(earlier.size() - 1);
                    return value.compareTo(last) < 0 ? value : value.subtract(last);
                });
    }

    static OverCall emaOfV(double alpha) {
        return new OverCall(
                "ema " + alpha,
                Set.of(ORDERED),
                (over, columns) -> over.ema((Expr.OfInteger) columns.get(Column.V), alpha),
                row -> List.of(Column.V),
                (partition, index) -> partition.before(index + 1, Column.V).stream()
                        .map(value -> ((Long) value).doubleValue())
                        .reduce((mean, value) -> mean + alpha * (value - mean))
                        .orElse(null));
    }

    static OverCall decayedMeanOfV(long halfLife) {
        return new OverCall(
                "ema with half-life " + halfLife,
                Set.of(ORDERED),
                (over, columns) -> over.ema((Expr.OfInteger) columns.get(Column.V), Duration.ofNanos(halfLife)),
                row -> List.of(Column.V),
                (partition, index) -> {
                    double sum = 0;
                    double weights = 0;
                    // Ages count from the newest value, which changes no ratio and keeps the weights from vanishing.
                    Long newest = null;
                    for (int other = index; other >= 0; other--) {
                        if (partition.rows().get(other).get(Column.V) instanceof Long value) {
                            newest = newest == null ? (Long) partition.timeAt(other) : newest;
                            double weight =
                                    Math.pow(2, (double) (partition.timeAt(other) - newest) / (double) halfLife);
                            sum += weight * value.doubleValue();
                            weights += weight;
                        }
                    }
                    return newest == null ? null : (Object) (sum / weights);
                });
    }

    static OverCall ranking(Ranking kind) {
        return new OverCall(
                kind.name(),
                kind == Ranking.ROW_NUMBER ? Set.of(ORDERED) : Set.of(),
                (over, columns) -> switch (kind) {
                    case ROW_NUMBER -> over.rowNumber();
                    case RANK -> over.rank();
                    case DENSE_RANK -> over.denseRank();
                },
                row -> List.of(),
                (partition, index) -> {
                    List<Fact> rows = partition.rows();
                    return 1
                            + IntStream.range(0, index)
                                    .filter(other -> switch (kind) {
                                        case ROW_NUMBER -> true;
                                        case RANK -> partition.order().compare(rows.get(other), rows.get(index)) < 0;
                                        case DENSE_RANK ->
                                            partition.order().compare(rows.get(other), rows.get(other + 1)) < 0;
                                    })
                                    .count();
                });
    }

    static OverCall scanOfV() {
        return new OverCall(
                "scan",
                Set.of(ORDERED),
                (over, columns) -> {
                    Expr.OfInteger v = (Expr.OfInteger) columns.get(Column.V);
                    return over.scan("trail", new Trail(v), v);
                },
                row -> List.of(Column.V),
                (partition, index) -> index
                        + 1
                        + partition.rows().subList(0, index + 1).stream()
                                .mapToLong(row -> row.get(Column.V) instanceof Long value ? value : -1)
                                .reduce(0, Trail::mix));
    }

    /** A digest of the values so far, with -1 for a null, plus their number. */
    private record Trail(Expr.OfInteger x) implements ScanFunction.OfInteger {
        static long mix(long digest, long value) {
            return (digest * 31 + value + 2) % 1_000_003;
        }

        @Override
        public int words() {
            return 2;
        }

        @Override
        public long next(long[] state, int at, Values row) {
            state[at] = mix(state[at], row.isNull(x) ? -1 : row.get(x));
            return state[at] + ++state[at + 1];
        }
    }

    /** A double, scaled and cut to an integer, which a column can hold and the model can give exactly. */
    static OverCall scaled(OverCall call, double scale) {
        return new OverCall(
                call.name(),
                call.traits(),
                (over, columns) -> ((Expr.OfNumber) call.expr().apply(over, columns))
                        .toDouble()
                        .times(literal(scale))
                        .plus(literal(NUDGE))
                        .toInteger(),
                call.reads(),
                (partition, index) -> {
                    Object value = call.value().apply(partition, index);
                    Double real = value instanceof Value.Near near ? (Double) near.value() : (Double) value;
                    return real == null ? null : (Object) (long) (real * scale + NUDGE);
                });
    }
}
