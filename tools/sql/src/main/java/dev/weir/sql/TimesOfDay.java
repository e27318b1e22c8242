package dev.weir.sql;

import static dev.weir.Expressions.coalesce;
import static dev.weir.Expressions.literal;
import static dev.weir.Expressions.orNull;

import dev.weir.Expr;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.util.List;

/** SQL's TIME, which the engine has no type for. It is given as text, and compared as nanoseconds since midnight. */
final class TimesOfDay {
    private static final long NANOS_PER_DAY = 86_400_000_000_000L;
    /** Where the time starts in a timestamp's text, counted from 1. */
    private static final int AFTER_DATE = 12;

    private TimesOfDay() {}

    static Value.TimeOfDay cast(Value value, Coercions as) {
        if (value instanceof Value.TimeOfDay time) {
            return time;
        } else if (value instanceof Value.Quoted quoted && !quoted.text().matches(" *\\d{4}-.*")) {
            return constant(quoted.text());
        } else if (value instanceof Value.Typed && value.expr() instanceof Expr.OfText text) {
            return of(coalesce(orNull(onSomeDay(text)), text.toTimestamp()));
        }
        return of(as.time(value));
    }

    /** For an expression that gives one of the values of {@code source}, such as their least, or a view's column. */
    static Value like(Value source, Expr expr) {
        return source instanceof Value.TimeOfDay && expr instanceof Expr.OfText text
                ? new Value.TimeOfDay(text, onSomeDay(text).get(ChronoField.NANO_OF_DAY))
                : new Value.Typed(expr);
    }

    private static Value.TimeOfDay of(Expr.OfTimestamp time) {
        Expr.OfText text = time.toText().substring(literal(AFTER_DATE), literal(Integer.MAX_VALUE));
        for (String startOfOffset : List.of("Z", "+", "-")) {
            text = text.splitPart(literal(startOfOffset), literal(1));
        }
        return new Value.TimeOfDay(text, time.get(ChronoField.NANO_OF_DAY));
    }

    private static Expr.OfTimestamp onSomeDay(Expr.OfText time) {
        return literal("1970-01-01 ").concat(time).toTimestamp();
    }

    private static Value.TimeOfDay constant(String written) {
        String text = written.strip().replaceFirst("^\\d:", "0$0");
        if (text.matches("24:00(:00)?")) {
            return new Value.TimeOfDay(literal("24:00:00"), literal(NANOS_PER_DAY));
        }
        try {
            LocalTime time = LocalTime.parse(text);
            boolean whole = time.equals(time.truncatedTo(ChronoUnit.SECONDS));
            String shown = whole ? time.format(DateTimeFormatter.ISO_LOCAL_TIME) : time.toString();
            return new Value.TimeOfDay(literal(shown), literal(time.toNanoOfDay()));
        } catch (DateTimeParseException e) {
            throw new SqlException("'" + written + "' is not a time of day; write it like '09:30' or '16:00:00.5'", e);
        }
    }
}
