package dev.weir.sql;

import dev.weir.Query;
import java.time.Duration;
import java.time.Period;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The window in GROUP BY. If it has months, they take the place of the first duration. */
record WindowCall(String function, Term.Name time, @Nullable Period months, List<Duration> durations) {
    static final List<String> FUNCTIONS = List.of("tumble", "hop", "session");

    static WindowCall of(Term.Call call) {
        List<Term> arguments = call.arguments();
        int least = call.function().equals("hop") ? 3 : 2;
        int most = call.function().equals("session") ? least : least + 1;
        if (arguments.size() < least || arguments.size() > most || call.distinct() || call.filter() != null) {
            throw new SqlException("write the window as " + usage(call.function()));
        }
        if (!(arguments.get(0) instanceof Term.Name time)) {
            throw new SqlException("a window's first argument is the time column itself, as in "
                    + usage(call.function()) + "; use --time-format to say how it is written");
        }
        Period months = call.function().equals("tumble") ? Months.of(arguments.get(1)) : null;
        return new WindowCall(
                call.function(),
                time,
                months,
                arguments.stream()
                        .skip(months == null ? 1 : 2)
                        .map(term -> duration(term, usage(call.function())))
                        .toList());
    }

    void applyTo(Query.Builder builder) {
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
            default -> "session(time, gap)";
        };
    }
}
