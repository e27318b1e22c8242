package dev.weir.sql;

import dev.weir.Expr;
import dev.weir.Query;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Period;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The window in GROUP BY. If it has months, they take the place of the first duration. */
record WindowCall(
        String function,
        Term time,
        @Nullable Period months,
        List<Duration> durations,
        @Nullable Bars bars) {
    /** What fills a bar, and how much of that. */
    record Bars(Term amount, BigDecimal size) {}

    static final List<String> FUNCTIONS = List.of("tumble", "hop", "session", "bars");

    static WindowCall of(Term.Call call) {
        List<Term> arguments = call.arguments();
        boolean isBars = call.function().equals("bars");
        int least = isBars || call.function().equals("hop") ? 3 : 2;
        int most = isBars || call.function().equals("session") ? least : least + 1;
        if (arguments.size() < least || arguments.size() > most || call.distinct() || call.filter() != null) {
            throw new SqlException("write the window as " + usage(call.function()));
        }
        Term time = arguments.get(0);
        if (!time.contains(Term.Name.class::isInstance)) {
            throw new SqlException("a window's first argument is the time column, as in " + usage(call.function()));
        }
        if (isBars) {
            return new WindowCall(
                    call.function(),
                    time,
                    null,
                    List.of(),
                    new Bars(arguments.get(1), Constants.number(arguments.get(2), "the size of a bar")));
        }
        Period months = call.function().equals("tumble") ? Months.of(arguments.get(1)) : null;
        return new WindowCall(
                call.function(),
                time,
                months,
                arguments.stream()
                        .skip(months == null ? 1 : 2)
                        .map(term -> duration(term, usage(call.function())))
                        .toList(),
                null);
    }

    void applyTo(Query.Builder builder, Function<Term, Expr.OfNumber> compile) {
        if (bars != null) {
            builder.bars(compile.apply(bars.amount), bars.size);
            return;
        }
        if (months != null) {
            builder.tumbling(months, offsetAt(0));
            return;
        }
        switch (function) {
            case "tumble" -> builder.tumbling(durations.get(0), offsetAt(1));
            case "hop" -> builder.sliding(durations.get(1), durations.get(0), offsetAt(2));
            default -> builder.sessions(durations.get(0));
        }
    }

    private Duration offsetAt(int index) {
        return index < durations.size() ? durations.get(index) : Duration.ZERO;
    }

    /** A constant duration; the example is for the refusal of anything else. */
    static Duration duration(Term term, String example) {
        if (term instanceof Term.Operation sign && sign.operator() == Term.Operator.NEGATE) {
            return duration(sign.children().get(0), example).negated();
        }
        Object value = term instanceof Term.Literal literal ? literal.value() : null;
        if (value instanceof Duration duration) {
            return duration;
        }
        if (Months.of(term) != null) {
            throw new SqlException(Months.NO_FIXED_LENGTH);
        }
        if (value == null) {
            throw new SqlException("a duration here is a constant such as '10s', as in " + example);
        }
        return Durations.parse(value.toString());
    }

    private static String usage(String function) {
        return switch (function) {
            case "tumble" -> "tumble(time, size [, offset])";
            case "hop" -> "hop(time, slide, size [, offset])";
            case "bars" -> "bars(time, amount, size)";
            default -> "session(time, gap)";
        };
    }
}
