package dev.weir.model;

import static dev.weir.Expressions.computeBoolean;
import static dev.weir.Expressions.computeInteger;
import static dev.weir.Expressions.computeText;
import static dev.weir.Expressions.literal;
import static dev.weir.model.Fields.BUY;
import static dev.weir.model.Fields.ID;
import static dev.weir.model.Fields.PRICE;
import static dev.weir.model.Fields.SIZE;
import static dev.weir.model.Fields.SYMBOL;

import dev.weir.Expr;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;

/** An expression on one event, beside the fields that it reads and the plain Java that computes it. */
record Term(Expr expr, List<Expr> reads, Function<Input, Object> function) {
    static final Term NOTIONAL = new Term(
            PRICE.times(SIZE),
            List.of(PRICE, SIZE),
            event -> event.get(PRICE) == null || event.get(SIZE) == null
                    ? null
                    : ((BigDecimal) event.get(PRICE)).multiply(BigDecimal.valueOf((Long) event.get(SIZE))));

    static final Term SIZE_OR_ZERO = new Term(
            computeInteger("size_or_zero", values -> values.get(SIZE), SIZE),
            List.of(SIZE),
            event -> event.values().getOrDefault(SIZE, 0L));

    static final List<Term> COMPUTED_KEYS = List.of(
            onValue(SIZE.modulo(literal(2)), SIZE, size -> BigDecimal.valueOf((Long) size % 2)),
            onValue(SYMBOL.lower(), SYMBOL, symbol -> ((String) symbol).toLowerCase(Locale.ROOT)),
            onValue(
                    computeText("odd_id", values -> values.isNull(ID) ? null : parity(values.get(ID)), ID),
                    ID,
                    id -> parity((String) id)));

    static final List<Term> CONDITIONS = List.of(
            of(BUY),
            onValue(SIZE.greaterThan(literal(1)), SIZE, size -> (Long) size > 1),
            onValue(PRICE.atLeast(literal(0)), PRICE, price -> ((BigDecimal) price).signum() >= 0),
            onValue(SYMBOL.equalTo(literal("a")).not(), SYMBOL, symbol -> !symbol.equals("a")),
            new Term(PRICE.isNull().not(), List.of(PRICE), event -> event.get(PRICE) != null),
            new Term(
                    computeBoolean("even_size", values -> values.get(SIZE) % 2 == 0, SIZE),
                    List.of(SIZE),
                    event -> (Long) event.values().getOrDefault(SIZE, 0L) % 2 == 0));

    static Term of(Expr field) {
        return new Term(field, List.of(field), event -> event.get(field));
    }

    /** A function of one field that is null where the field is. */
    static Term onValue(Expr expr, Expr field, Function<Object, Object> function) {
        return new Term(
                expr, List.of(field), event -> event.get(field) == null ? null : function.apply(event.get(field)));
    }

    private static String parity(CharSequence id) {
        return id.charAt(id.length() - 1) % 2 == 0 ? "even" : "odd";
    }

    /** The values of some terms, in a form that is equal when they are equal by value. */
    static List<Object> identity(List<Term> terms, Input event) {
        return terms.stream().map(term -> Value.canonical(term.on(event))).toList();
    }

    Object on(Input event) {
        return function.apply(event);
    }

    boolean failsOn(Input event) {
        return event.bad() != null && reads.contains(event.bad());
    }

    boolean holdsFor(Input event) {
        return Boolean.TRUE.equals(on(event));
    }

    Expr.OfBoolean condition() {
        return (Expr.OfBoolean) expr;
    }

    @Override
    public String toString() {
        return expr.toString();
    }
}
