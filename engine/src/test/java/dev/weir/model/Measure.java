package dev.weir.model;

import static java.math.MathContext.DECIMAL128;

import dev.weir.Aggregates;
import dev.weir.Aggregator;
import dev.weir.Expr;
import dev.weir.Expressions;
import dev.weir.Values;
import dev.weir.model.Value.Near;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** An aggregate, beside the fields that it reads of an event and its definition on a list of events in order of arrival. */
record Measure(Expr expr, Function<Input, List<Expr>> reads, Function<List<Input>, Object> function) {
    static final Measure COUNT = new Measure(Aggregates.count(), List.of(), events -> (long) events.size());

    private static final MathContext DIGITS_38 = new MathContext(38, RoundingMode.HALF_UP);

    private Measure(Expr expr, List<Expr> reads, Function<List<Input>, Object> function) {
        this(expr, event -> reads, function);
    }

    Object of(List<Input> events) {
        return function.apply(events);
    }

    Measure filter(Term condition) {
        return new Measure(
                Aggregates.filter(expr, condition.condition()),
                event -> both(
                        condition.reads(),
                        condition.holdsFor(event) && !condition.failsOn(event) ? reads.apply(event) : List.of()),
                events -> of(events.stream().filter(condition::holdsFor).toList()));
    }

    static Measure count(Term x) {
        return new Measure(Aggregates.count(x.expr()), x.reads(), events ->
                (long) values(x, events).size());
    }

    static Measure countDistinct(Term x) {
        return new Measure(Aggregates.countDistinct(x.expr()), x.reads(), events -> distinct(x, events));
    }

    /** Even among a few values, two can share a register. */
    static Measure approxCountDistinct(Term x, int precision) {
        return new Measure(Aggregates.approxCountDistinct(x.expr(), precision), x.reads(), events -> {
            long count = distinct(x, events);
            return new Near((double) count, count < 2 ? 0 : (count < 8 ? 1 : 2) + count * 0.05);
        });
    }

    static Measure sum(Term x) {
        if (x.expr() instanceof Expr.OfDouble real) {
            return onValues(
                    Aggregates.sum(real),
                    x,
                    values -> Near.rounded(total(values).doubleValue()));
        }
        return onValues(
                Aggregates.sum((Expr.OfExact) x.expr()),
                x,
                values -> total(values).round(DIGITS_38));
    }

    static Measure min(Term x) {
        return onValues(Aggregates.min(x.expr()), x, values -> sorted(values).get(0));
    }

    static Measure max(Term x) {
        return onValues(Aggregates.max(x.expr()), x, values -> sorted(values).get(values.size() - 1));
    }

    static Measure first(Term x) {
        return byTime(onValues(Aggregates.first(x.expr()), x, values -> values.get(0)));
    }

    static Measure last(Term x) {
        return byTime(onValues(Aggregates.last(x.expr()), x, values -> values.get(values.size() - 1)));
    }

    /** {@code first} or {@code last} with an ORDER BY. */
    static Measure endpoint(Term x, boolean last, Term by, boolean descending, boolean nullsFirst) {
        Expr plain = last ? Aggregates.last(x.expr()) : Aggregates.first(x.expr());
        return new Measure(
                Aggregates.orderBy(plain, by.expr(), descending, nullsFirst), both(x.reads(), by.reads()), events -> {
                    List<Object> values = values(
                            x,
                            events.stream()
                                    .sorted(Comparator.comparing(by::on, Value.order(descending, nullsFirst)))
                                    .toList());
                    return values.isEmpty() ? null : values.get(last ? values.size() - 1 : 0);
                });
    }

    static Measure avg(Term x) {
        return onValues(
                Aggregates.avg(number(x)),
                x,
                values -> Near.rounded(mean(values).doubleValue()));
    }

    static Measure wavg(Term x, Term weight) {
        return new Measure(Aggregates.wavg(number(x), number(weight)), both(x.reads(), weight.reads()), events -> {
            BigDecimal products = BigDecimal.ZERO;
            BigDecimal weights = BigDecimal.ZERO;
            for (Input event : events) {
                if (x.on(event) != null && weight.on(event) != null) {
                    products = products.add(Value.exact(x.on(event)).multiply(Value.exact(weight.on(event))));
                    weights = weights.add(Value.exact(weight.on(event)));
                }
            }
            return weights.signum() == 0
                    ? null
                    : Near.rounded(products.divide(weights, DECIMAL128).doubleValue());
        });
    }

    static Measure variance(Term x) {
        return onValues(Aggregates.variance(number(x)), x, values -> spread(values, values.size() - 1, 1));
    }

    static Measure stddev(Term x) {
        return onValues(Aggregates.stddev(number(x)), x, values -> spread(values, values.size() - 1, 0.5));
    }

    static Measure varPop(Term x) {
        return onValues(Aggregates.varPop(number(x)), x, values -> spread(values, values.size(), 1));
    }

    static Measure stddevPop(Term x) {
        return onValues(Aggregates.stddevPop(number(x)), x, values -> spread(values, values.size(), 0.5));
    }

    static Measure percentile(Term x, double quantile) {
        return onValues(Aggregates.approxPercentile(number(x), quantile), x, values -> {
            int rank = BigDecimal.valueOf(quantile)
                    .multiply(BigDecimal.valueOf(values.size()))
                    .setScale(0, RoundingMode.CEILING)
                    .intValueExact();
            double exact =
                    Value.exact(sorted(values).get(Math.max(rank, 1) - 1)).doubleValue();
            return new Near(exact, Math.abs(exact) / 100);
        });
    }

    /** An aggregate of the user's: the sum of squares, plus the count. */
    static Measure squares(Term x) {
        Expr.OfInteger integer = (Expr.OfInteger) x.expr();
        return onValues(
                Aggregates.custom("squares", new Squares(integer), integer),
                x,
                values ->
                        values.stream().mapToLong(v -> (Long) v * (Long) v + 1).sum());
    }

    private record Squares(Expr.OfInteger x) implements Aggregator.OfInteger {
        @Override
        public int words() {
            return 2;
        }

        @Override
        public void add(long[] state, int at, Values event) {
            state[at] += event.get(x) * event.get(x);
            state[at + 1]++;
        }

        @Override
        public void merge(long[] state, int into, int from) {
            state[into] += state[from];
            state[into + 1] += state[from + 1];
        }

        @Override
        public long result(long[] state, int at) {
            return state[at] + state[at + 1];
        }
    }

    /** An aggregate of the user's that shows every value, null or not, and their order. */
    static Measure digest(Term x) {
        Expr.OfInteger integer = (Expr.OfInteger) x.expr();
        return new Measure(
                Aggregates.custom("digest", new Digest(integer), integer),
                x.reads(),
                events -> events.isEmpty()
                        ? null
                        : (Object) events.stream()
                                .mapToLong(event -> x.on(event) instanceof Long value ? value + 2 : 1)
                                .reduce(0, (digest, digit) -> digest * Digest.BASE + digit));
    }

    /** Its words are the values as the digits of a number, and how many they are. */
    private record Digest(Expr.OfInteger x) implements Aggregator.OfInteger {
        static final long BASE = 31;

        @Override
        public int words() {
            return 2;
        }

        @Override
        public void add(long[] state, int at, Values event) {
            state[at] = state[at] * BASE + (event.isNull(x) ? 1 : event.get(x) + 2);
            state[at + 1]++;
        }

        @Override
        public void merge(long[] state, int into, int from) {
            for (long digit = 0; digit < state[from + 1]; digit++) {
                state[into] *= BASE;
            }
            state[into] += state[from];
            state[into + 1] += state[from + 1];
        }

        @Override
        public long result(long[] state, int at) {
            return state[at];
        }
    }

    /** An aggregate of the values that are not null, which is null if there are none. */
    private static Measure onValues(Expr expr, Term x, Function<List<Object>, Object> function) {
        return new Measure(expr, x.reads(), events -> {
            List<Object> values = values(x, events);
            return values.isEmpty() ? null : function.apply(values);
        });
    }

    /** The sort is stable, so ties stay in order of arrival. */
    private static Measure byTime(Measure inOrder) {
        return new Measure(
                inOrder.expr,
                event -> both(inOrder.reads.apply(event), List.of(Expressions.eventTime())),
                events -> inOrder.of(events.stream()
                        .sorted(Comparator.comparing(Input::time))
                        .toList()));
    }

    private static List<Object> values(Term x, List<Input> events) {
        return events.stream().map(x::on).filter(value -> value != null).toList();
    }

    private static long distinct(Term x, List<Input> events) {
        return values(x, events).stream().map(Value::canonical).distinct().count();
    }

    private static List<Object> sorted(List<Object> values) {
        return values.stream().sorted(Value::compare).toList();
    }

    private static BigDecimal total(List<Object> values) {
        return values.stream().map(Value::exact).reduce(BigDecimal.ZERO, BigDecimal::add);
    }

    private static BigDecimal mean(List<Object> values) {
        return total(values).divide(BigDecimal.valueOf(values.size()), DECIMAL128);
    }

    private static Near spread(List<Object> values, int divisor, double power) {
        if (divisor == 0) {
            return null;
        }
        BigDecimal mean = mean(values);
        BigDecimal squares = values.stream()
                .map(value -> Value.exact(value).subtract(mean).pow(2))
                .reduce(BigDecimal.ZERO, BigDecimal::add);
        return Near.rounded(Math.pow(squares.doubleValue() / divisor, power));
    }

    private static Expr.OfNumber number(Term x) {
        return (Expr.OfNumber) x.expr();
    }

    private static List<Expr> both(List<Expr> some, List<Expr> more) {
        return Stream.concat(some.stream(), more.stream()).toList();
    }

    @Override
    public String toString() {
        return expr.toString();
    }
}
