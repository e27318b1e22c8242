package dev.weir;

import dev.weir.internal.plan.Calls;
import dev.weir.internal.plan.Node;
import dev.weir.internal.plan.Op;
import dev.weir.internal.plan.Patterns;
import dev.weir.internal.plan.TimeCalls;
import dev.weir.internal.value.Times;
import dev.weir.internal.value.Type;
import java.time.Duration;
import java.time.LocalTime;
import java.time.Period;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalField;
import java.time.temporal.TemporalUnit;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * A typed expression: a field of a {@link Schema}, one of the {@link Aggregates} or {@link Expressions}, or a
 * calculation on those. It is also the handle by which its value is set on an {@link Event} or read from a {@link Row}.
 * SQL's rules for null hold. Immutable; build each once, at start-up.
 */
public abstract sealed class Expr {
    private static final AtomicInteger SERIALS = new AtomicInteger();

    final Node node;
    /** The column of an event that this is, or -1. */
    final int field;

    /** Tells expressions apart cheaply, for the views that cache where each one's values are. It may wrap around. */
    final int serial = SERIALS.getAndIncrement();

    private final @Nullable String alias;

    Expr(Node node, @Nullable String alias) {
        this.node = node;
        this.alias = alias;
        this.field = node instanceof Node.Field column ? column.index() : -1;
    }

    static Expr of(Node node, @Nullable String alias) {
        return switch (node.type()) {
            case INTEGER -> new OfInteger(node, alias);
            case DECIMAL -> new OfDecimal(node, alias);
            case DOUBLE -> new OfDouble(node, alias);
            case TEXT -> new OfText(node, alias);
            case BOOLEAN -> new OfBoolean(node, alias);
            case TIMESTAMP -> new OfTimestamp(node, alias);
        };
    }

    /** The name given by {@link #as}, else the expression's own text. */
    public String name() {
        return alias != null ? alias : node.toString();
    }

    /** The same expression, under a name for its output column. */
    public abstract Expr as(String name);

    public OfBoolean isNull() {
        return new OfBoolean(Calls.of(Op.IS_NULL, Type.BOOLEAN, node), null);
    }

    /** Any two numbers compare, and otherwise only values of one type. Text compares by code point. */
    public OfBoolean equalTo(Expr other) {
        return new OfBoolean(Calls.compare(Op.EQUAL, node, other.node), null);
    }

    public OfBoolean lessThan(Expr other) {
        return new OfBoolean(Calls.compare(Op.LESS, node, other.node), null);
    }

    public OfBoolean greaterThan(Expr other) {
        return other.lessThan(this);
    }

    public OfBoolean atMost(Expr other) {
        return greaterThan(other).not();
    }

    public OfBoolean atLeast(Expr other) {
        return lessThan(other).not();
    }

    public OfBoolean in(Expr... choices) {
        return new OfBoolean(
                Calls.any(Arrays.stream(choices)
                        .map(choice -> equalTo(choice).node)
                        .toList()),
                null);
    }

    /**
     * A cast, as are the next five. A fraction is cut off; a timestamp counts as its nanoseconds since 1970. A value
     * that does not convert rejects its event as a bad value, or is null if it comes from an aggregate.
     */
    public OfInteger toInteger() {
        return new OfInteger(Calls.cast(node, Type.INTEGER), null);
    }

    public OfDecimal toDecimal() {
        return new OfDecimal(Calls.cast(node, Type.DECIMAL), null);
    }

    public OfDouble toDouble() {
        return new OfDouble(Calls.cast(node, Type.DOUBLE), null);
    }

    public OfText toText() {
        return new OfText(Calls.cast(node, Type.TEXT), null);
    }

    public OfBoolean toBoolean() {
        return new OfBoolean(Calls.cast(node, Type.BOOLEAN), null);
    }

    public OfTimestamp toTimestamp() {
        return new OfTimestamp(Calls.cast(node, Type.TIMESTAMP), null);
    }

    /** SQL's {@code DECIMAL(precision, scale)}: rounds to the scale, and tells typed sinks what column to make. */
    public OfDecimal toDecimal(int precision, int scale) {
        if (precision < 1 || precision > 38 || scale < 0 || scale > precision) {
            throw new IllegalArgumentException(
                    "a decimal has a precision of 1 to 38 and a scale of 0 to its precision");
        }
        return new OfDecimal(
                Calls.of(Op.FIT, Type.DECIMAL, toDecimal().node, Calls.integer(precision), Calls.integer(scale)), null);
    }

    /** Equal expressions compute the same value, whatever their names. */
    @Override
    public final boolean equals(@Nullable Object other) {
        return other instanceof Expr expr && node.equals(expr.node);
    }

    @Override
    public final int hashCode() {
        return node.hashCode();
    }

    @Override
    public final String toString() {
        return name();
    }

    /** An integer, a decimal or a double. */
    public abstract static sealed class OfNumber extends Expr {
        OfNumber(Node node, @Nullable String alias) {
            super(node, alias);
        }

        /** Null if the divisor is zero. */
        public OfDouble dividedBy(OfNumber divisor) {
            return new OfDouble(Calls.arithmetic(Op.DIVIDE, node, divisor.node), null);
        }
    }

    /** An integer or a decimal. Arithmetic gives a decimal, exact to 38 digits, so it never wraps. */
    public abstract static sealed class OfExact extends OfNumber {
        OfExact(Node node, @Nullable String alias) {
            super(node, alias);
        }

        public OfDecimal plus(OfExact other) {
            return new OfDecimal(Calls.arithmetic(Op.ADD, node, other.node), null);
        }

        public OfDecimal minus(OfExact other) {
            return new OfDecimal(Calls.arithmetic(Op.SUBTRACT, node, other.node), null);
        }

        public OfDecimal times(OfExact other) {
            return new OfDecimal(Calls.arithmetic(Op.MULTIPLY, node, other.node), null);
        }

        /** The remainder, with this number's sign; null if the divisor is zero. */
        public OfDecimal modulo(OfExact divisor) {
            return new OfDecimal(Calls.arithmetic(Op.MODULO, node, divisor.node), null);
        }
    }

    /** A 64-bit integer. */
    public static final class OfInteger extends OfExact {
        OfInteger(Node node, @Nullable String alias) {
            super(node, alias);
        }

        @Override
        public OfInteger as(String name) {
            return new OfInteger(node, name);
        }
    }

    /** A decimal, each value with its own scale. */
    public static final class OfDecimal extends OfExact {
        OfDecimal(Node node, @Nullable String alias) {
            super(node, alias);
        }

        @Override
        public OfDecimal as(String name) {
            return new OfDecimal(node, name);
        }

        /** The precision for a typed sink's column: 38, unless {@link #toDecimal(int, int)} gave one. */
        public int precision() {
            return declared(1, 38);
        }

        /** The scale for a typed sink's column: 18, unless {@link #toDecimal(int, int)} gave one. */
        public int scale() {
            return declared(2, 18);
        }

        private int declared(int argument, int otherwise) {
            Node value = node instanceof Node.Call tried && tried.op() == Op.TRY
                    ? tried.children().get(0)
                    : node;
            if (value instanceof Node.Call call && call.op() == Op.FIT) {
                return (int) Calls.integerAt(call, argument);
            }
            return otherwise;
        }
    }

    /** A double. */
    public static final class OfDouble extends OfNumber {
        OfDouble(Node node, @Nullable String alias) {
            super(node, alias);
        }

        @Override
        public OfDouble as(String name) {
            return new OfDouble(node, name);
        }

        public OfDouble plus(OfNumber other) {
            return new OfDouble(Calls.arithmetic(Op.ADD, node, other.node), null);
        }

        public OfDouble minus(OfNumber other) {
            return new OfDouble(Calls.arithmetic(Op.SUBTRACT, node, other.node), null);
        }

        public OfDouble times(OfNumber other) {
            return new OfDouble(Calls.arithmetic(Op.MULTIPLY, node, other.node), null);
        }

        /** The remainder, with this number's sign; null if the divisor is zero. */
        public OfDouble modulo(OfNumber divisor) {
            return new OfDouble(Calls.arithmetic(Op.MODULO, node, divisor.node), null);
        }
    }

    /** Unicode text. */
    public static final class OfText extends Expr {
        /** Unicode's space separators, listed so that they are the same on every JDK. */
        private static final String SPACES =
                " \u00A0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200A\u202F\u205F\u3000";

        OfText(Node node, @Nullable String alias) {
            super(node, alias);
        }

        @Override
        public OfText as(String name) {
            return new OfText(node, name);
        }

        public OfText lower() {
            return new OfText(Calls.of(Op.LOWER, Type.TEXT, node), null);
        }

        public OfText upper() {
            return new OfText(Calls.of(Op.UPPER, Type.TEXT, node), null);
        }

        public OfText concat(OfText other) {
            return new OfText(Calls.of(Op.CONCAT, Type.TEXT, node, other.node), null);
        }

        /** At most {@code length} characters, from position {@code start}; the first is at 1. */
        public OfText substring(OfInteger start, OfInteger length) {
            return new OfText(Calls.of(Op.SUBSTRING, Type.TEXT, node, start.node, length.node), null);
        }

        /** In characters, which are code points. */
        public OfInteger length() {
            return new OfInteger(Calls.of(Op.LENGTH, Type.INTEGER, node), null);
        }

        /** Without the spaces, of any width, at its ends. Tabs and line breaks stay. */
        public OfText trim() {
            return trim(Expressions.literal(SPACES));
        }

        /** Without any of these characters at its ends. */
        public OfText trim(OfText characters) {
            return new OfText(Calls.of(Op.TRIM, Type.TEXT, node, characters.node), null);
        }

        /** Replaces every occurrence. A text that would grow past 1 MiB is a bad value. */
        public OfText replace(OfText sought, OfText replacement) {
            return new OfText(Calls.of(Op.REPLACE, Type.TEXT, node, sought.node, replacement.node), null);
        }

        /** The part with this number, where 1 is the first and -1 the last; empty if there is none. */
        public OfText splitPart(OfText separator, OfInteger number) {
            return new OfText(Calls.of(Op.SPLIT_PART, Type.TEXT, node, separator.node, number.node), null);
        }

        public OfBoolean startsWith(OfText prefix) {
            return new OfBoolean(Calls.of(Op.STARTS_WITH, Type.BOOLEAN, node, prefix.node), null);
        }

        public OfBoolean contains(OfText part) {
            return new OfBoolean(Calls.of(Op.CONTAINS, Type.BOOLEAN, node, part.node), null);
        }

        /**
         * Whether any part matches a pattern in RE2's syntax. A search takes linear time, and allocates, as for the next
         * three.
         */
        public OfBoolean regexpMatches(String pattern) {
            return new OfBoolean(Patterns.matches(node, pattern), null);
        }

        /** A group of the first match, where 0 is all of it; empty if there is none. */
        public OfText regexpExtract(String pattern, int group) {
            return new OfText(Patterns.extract(node, pattern, group), null);
        }

        /** Replaces the first match. In the replacement {@code \0} to {@code \9} are groups, and {@code \\} a backslash. */
        public OfText regexpReplace(String pattern, OfText replacement) {
            return new OfText(Patterns.replace(Op.REGEXP_REPLACE, node, pattern, replacement.node), null);
        }

        public OfText regexpReplaceAll(String pattern, OfText replacement) {
            return new OfText(Patterns.replace(Op.REGEXP_REPLACE_ALL, node, pattern, replacement.node), null);
        }

        /** SQL's LIKE: {@code %} is any text, {@code _} any one character. {@code escape} is a character, or empty. */
        public OfBoolean like(OfText pattern, String escape) {
            if (escape.codePointCount(0, escape.length()) > 1) {
                throw new IllegalArgumentException("the escape of LIKE is one character, not '" + escape + "'");
            }
            return new OfBoolean(
                    Calls.of(Op.LIKE, Type.BOOLEAN, node, pattern.node, new Node.Literal(Type.TEXT, escape)), null);
        }
    }

    /** A condition. */
    public static final class OfBoolean extends Expr {
        OfBoolean(Node node, @Nullable String alias) {
            super(node, alias);
        }

        @Override
        public OfBoolean as(String name) {
            return new OfBoolean(node, name);
        }

        public OfBoolean and(OfBoolean other) {
            return new OfBoolean(Calls.of(Op.AND, Type.BOOLEAN, node, other.node), null);
        }

        public OfBoolean or(OfBoolean other) {
            return new OfBoolean(Calls.of(Op.OR, Type.BOOLEAN, node, other.node), null);
        }

        public OfBoolean not() {
            return new OfBoolean(Calls.not(node), null);
        }
    }

    /** Nanoseconds since 1970. */
    public static final class OfTimestamp extends Expr {
        OfTimestamp(Node node, @Nullable String alias) {
            super(node, alias);
        }

        @Override
        public OfTimestamp as(String name) {
            return new OfTimestamp(node, name);
        }

        public OfTimestamp plus(Duration duration) {
            return new OfTimestamp(
                    Calls.of(Op.SHIFT, Type.TIMESTAMP, node, Calls.integer(Times.nanos(duration, "a duration"))), null);
        }

        public OfTimestamp minus(Duration duration) {
            return plus(duration.negated());
        }

        /**
         * SQL's {@code date_trunc}: the start of this time's unit in the query's zone. Of a time column it is a time
         * column, as is a bucket.
         *
         * @param unit a {@code ChronoUnit} from microseconds to centuries but half days, or {@code QUARTER_YEARS}
         */
        public OfTimestamp truncatedTo(TemporalUnit unit) {
            return new OfTimestamp(TimeCalls.truncate(node, unit), null);
        }

        /** SQL's {@code time_bucket}: the start of this time's tumbling window, but counted from Monday, 2000-01-03. */
        public OfTimestamp bucket(Duration width) {
            return bucket(width, Duration.ZERO);
        }

        public OfTimestamp bucket(Duration width, Duration offset) {
            long nanos = Times.positive(width, "a bucket's width");
            return new OfTimestamp(TimeCalls.bucket(node, nanos, Times.nanos(offset, "a bucket's offset")), null);
        }

        /** The same for whole months, counted from January 2000. */
        public OfTimestamp bucket(Period width) {
            return bucket(width, Duration.ZERO);
        }

        public OfTimestamp bucket(Period width, Duration offset) {
            return new OfTimestamp(TimeCalls.bucket(node, width, Times.nanos(offset, "a bucket's offset")), null);
        }

        /**
         * SQL's {@code extract}: a field of this time in the query's zone, as {@code java.time} numbers it.
         *
         * @param field such as {@code ChronoField.HOUR_OF_DAY}; one that is not supported is refused with those that are
         */
        public OfInteger get(TemporalField field) {
            return new OfInteger(TimeCalls.extract(node, field), null);
        }

        /** Whether the clock in the query's zone shows a time from one to the other, both included. */
        public OfBoolean timeOfDayBetween(LocalTime from, LocalTime to) {
            OfInteger time = get(ChronoField.NANO_OF_DAY);
            return time.atLeast(Expressions.literal(from.toNanoOfDay()))
                    .and(time.atMost(Expressions.literal(to.toNanoOfDay())));
        }
    }
}
