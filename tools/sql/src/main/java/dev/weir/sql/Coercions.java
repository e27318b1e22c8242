package dev.weir.sql;

import static dev.weir.Expressions.literal;
import static dev.weir.Expressions.nullOf;

import dev.weir.Expr;
import dev.weir.Expressions;
import dev.weir.internal.codec.TimeParser;
import dev.weir.internal.codec.TimeZoneText;
import dev.weir.internal.value.ZoneOffsets;
import dev.weir.sql.Value.Reading;
import dev.weir.sql.internal.syntax.SqlType;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.ZoneId;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;

/** Gives a value the type that its context needs, and so tells untyped columns what they are. */
final class Coercions {
    /** Warnings about what is most likely a mistake, but could be intended. */
    final Set<String> warnings = new LinkedHashSet<>();

    private final ZoneId zone;

    Coercions(ZoneId zone) {
        this.zone = zone;
    }

    Expr.OfNumber number(Value value) {
        if (value.expr() instanceof Expr.OfNumber number) {
            return number;
        } else if (value instanceof Value.Untyped untyped) {
            untyped.need().accept(Reading.NUMBER);
            return untyped.expr().toDecimal();
        } else if (value instanceof Value.Column column) {
            return (Expr.OfNumber) column.readAs().apply(Reading.NUMBER);
        } else if (value instanceof Value.Quoted quoted && NumericText.test(quoted.text())) {
            return literal(new BigDecimal(quoted.text().strip(), new MathContext(38)));
        } else if (value instanceof Value.Null) {
            return nullOf(literal(0));
        }
        throw mismatch(value, "a number");
    }

    Expr.OfInteger integer(Value value) {
        return number(value).toInteger();
    }

    Expr.OfTimestamp time(Value value) {
        if (value.expr() instanceof Expr.OfTimestamp time) {
            return time;
        } else if (value instanceof Value.Untyped untyped) {
            untyped.need().accept(Reading.TIME);
            return untyped.expr().toTimestamp();
        } else if (value instanceof Value.Column column) {
            return (Expr.OfTimestamp) column.readAs().apply(Reading.TIME);
        } else if (value instanceof Value.Quoted quoted) {
            return time(quoted.text());
        } else if (value instanceof Value.Null) {
            return nullOf(Expressions.eventTime());
        }
        throw mismatch(value, "a time");
    }

    private Expr.OfTimestamp time(String written) {
        byte[] text = written.strip().getBytes(StandardCharsets.UTF_8);
        TimeParser parser = new TimeParser(new TimeZoneText(new ZoneOffsets(zone)));
        if (parser.parse(text, 0, text.length, (byte) 0) != TimeParser.Outcome.READ) {
            throw new SqlException(
                    "'" + written
                            + "' is not a time from 1677 to 2262; write it like '2024-03-25 10:00:00', with or without an offset");
        }
        if (!parser.hasDate) {
            warnings.add("'" + written
                    + "' has no date, so it is on 1970-01-01; to compare the time of day of a column that has dates, cast the column, as in t::TIME >= '"
                    + written + "'");
        }
        return literal(Instant.EPOCH.plusNanos(parser.nanos));
    }

    Expr.OfBoolean condition(Value value) {
        if (value instanceof Value.Quoted quoted && quoted.text().matches("(?i)true|false")) {
            return literal(Boolean.parseBoolean(quoted.text()));
        }
        if (value.expr() instanceof Expr.OfBoolean || value instanceof Value.Untyped || value instanceof Value.Null) {
            return value.expr().toBoolean();
        }
        throw mismatch(value, "a condition");
    }

    /**
     * Gives a value as text. A column that is a number elsewhere in the query is read here as its original text, so a
     * value that is no number is bad only where a number is needed.
     */
    Expr.OfText text(Value value) {
        return (isNumberColumn(value) ? ((Value.Column) value).readAs().apply(Reading.TEXT) : value.expr()).toText();
    }

    static boolean isNumberColumn(Value value) {
        return value instanceof Value.Column && value.expr() instanceof Expr.OfNumber;
    }

    /** The conversion to the one type that holds all of these. Beside text that is no number, a number is text. */
    Function<Value, Expr> common(List<Value> values) {
        boolean time = any(values, value -> value.expr() instanceof Expr.OfTimestamp);
        boolean number = any(values, value -> value.expr() instanceof Expr.OfNumber);
        if (time
                && (!number
                        || any(
                                values,
                                value -> value instanceof Value.Typed && value.expr() instanceof Expr.OfTimestamp))) {
            return this::time;
        }
        if (number) {
            return any(values, value -> value instanceof Value.Quoted quoted && !NumericText.test(quoted.text()))
                    ? this::text
                    : this::number;
        }
        return any(values, value -> value.expr() instanceof Expr.OfBoolean) ? this::condition : this::text;
    }

    Value cast(Value value, SqlType type) {
        return type.base() == SqlType.Base.TIME ? TimesOfDay.cast(value, this) : new Value.Typed(convert(value, type));
    }

    /**
     * It reads a column's text without giving the column a type, so that other uses still see what does not convert.
     */
    Value tryCast(Value value, SqlType type) {
        boolean isText = value instanceof Value.Untyped || value instanceof Value.Quoted;
        Value cast = cast(isText ? new Value.Typed(value.expr()) : value, type);
        return cast instanceof Value.TimeOfDay time
                ? new Value.TimeOfDay(Expressions.orNull(time.expr()), Expressions.orNull(time.nanos()))
                : new Value.Typed(Expressions.orNull(cast.expr()));
    }

    private Expr convert(Value value, SqlType type) {
        boolean typed = value instanceof Value.Typed || value instanceof Value.Null;
        return switch (type.base()) {
            case INTEGER -> (typed ? value.expr() : number(value)).toInteger();
            case DOUBLE -> (typed ? value.expr() : number(value)).toDouble();
            case DECIMAL -> {
                Expr source = typed ? value.expr() : number(value);
                yield type.precision() == 0 ? source.toDecimal() : source.toDecimal(type.precision(), type.scale());
            }
            case TEXT -> text(value);
            case BOOLEAN -> value.expr().toBoolean();
            case TIMESTAMP -> typed ? value.expr().toTimestamp() : time(value);
            case TIME -> TimesOfDay.cast(value, this).expr();
        };
    }

    private static boolean any(List<Value> values, Predicate<Value> test) {
        return values.stream().anyMatch(test);
    }

    private static SqlException mismatch(Value value, String needed) {
        Expr expr = value.expr();
        String type = expr instanceof Expr.OfText
                ? "text"
                : expr instanceof Expr.OfNumber
                        ? "a number"
                        : expr instanceof Expr.OfBoolean ? "a condition" : "a time";
        String wayOut = needed.equals("a condition") ? "compare it with something" : "use another value, or CAST it";
        return new SqlException(expr + " is " + type + " where " + needed + " is needed; " + wayOut);
    }
}
