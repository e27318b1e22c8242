package dev.weir;

import org.jspecify.annotations.Nullable;

/**
 * The values of one row or event, by expression. What the engine passes to a callback is a view, valid only during
 * that call and on that thread; so is any {@link Decimal} or text read from it. Only {@link #value} allocates. An
 * expression that it does not hold is an {@link IllegalArgumentException}.
 */
public sealed interface Values permits Row, Reject, Bridge.SealedValues {
    boolean isNull(Expr column);

    /** 0 if null. */
    long get(Expr.OfInteger column);

    @Nullable
    Decimal get(Expr.OfDecimal column);

    /** NaN if null. */
    double get(Expr.OfDouble column);

    @Nullable
    CharSequence get(Expr.OfText column);

    /** False if null. */
    boolean get(Expr.OfBoolean column);

    /** Nanoseconds since 1970; 0 if null. */
    long get(Expr.OfTimestamp column);

    /** The length of the text in UTF-8; 0 if null. */
    int utf8Length(Expr.OfText column);

    /** Copies the text as UTF-8 to {@code into} at {@code offset}, and returns its length. */
    int utf8(Expr.OfText column, byte[] into, int offset);

    /** Appends the fewest digits that read back as the double, alike on every JDK; NaN if null. */
    void appendTo(Expr.OfDouble column, StringBuilder text);

    /** A value to keep: a Long, BigDecimal, Double, String, Boolean, Instant or null. */
    @Nullable
    Object value(Expr column);
}
