package dev.weir.sql;

import dev.weir.sql.internal.syntax.SqlType;
import java.time.Duration;
import java.time.Period;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Spells a term as SQL, in one way for all the ways in which it can be written. */
final class TermText {
    private final Function<Term.Name, String> columns;

    private TermText(Function<Term.Name, String> columns) {
        this.columns = columns;
    }

    /** The function gives the column that a name stands for. */
    static String of(Term term, Function<Term.Name, String> columns) {
        return new TermText(columns).spell(term);
    }

    private String spell(Term term) {
        List<String> parts = term.children().stream().map(this::spell).toList();
        if (term instanceof Term.Name name) {
            return '"' + columns.apply(name).replace("\"", "\"\"") + '"';
        } else if (term instanceof Term.Literal literal) {
            return constant(literal.value());
        } else if (term instanceof Term.Operation operation) {
            return "(" + operation(operation.operator(), parts) + ")";
        } else if (term instanceof Term.Call call) {
            return call.function() + "(" + String.join(", ", parts) + ")";
        } else if (term instanceof Term.Cast cast) {
            SqlType type = cast.type();
            return (cast.lenient() ? "TRY_CAST(" : "CAST(") + parts.get(0) + " AS " + type.base()
                    + (type.precision() == 0 ? "" : "(" + type.precision() + ", " + type.scale() + ")") + ")";
        }
        // No time is computed from any other kind of term, so its text only has to differ from theirs.
        return "?";
    }

    private static String constant(@Nullable Object value) {
        if (value instanceof String text) {
            return "'" + text.replace("'", "''") + "'";
        } else if (value instanceof Duration duration) {
            return "INTERVAL '" + duration.toNanos() + "ns'";
        } else if (value instanceof Period months) {
            return "INTERVAL '" + months.toTotalMonths() + "mo'";
        }
        return String.valueOf(value);
    }

    private static String operation(Term.Operator operator, List<String> parts) {
        return switch (operator) {
            case ADD -> String.join(" + ", parts);
            case SUBTRACT -> String.join(" - ", parts);
            case MULTIPLY -> String.join(" * ", parts);
            case DIVIDE -> String.join(" / ", parts);
            case MODULO -> String.join(" % ", parts);
            case CONCAT -> String.join(" || ", parts);
            case EQUAL -> String.join(" = ", parts);
            case LESS -> String.join(" < ", parts);
            case AND, OR -> String.join(" " + operator + " ", parts);
            case NEGATE -> "- " + parts.get(0);
            case NOT -> "NOT " + parts.get(0);
            case IS_NULL -> parts.get(0) + " IS NULL";
            case LIKE ->
                parts.get(0) + " LIKE " + parts.get(1) + (parts.get(2).equals("''") ? "" : " ESCAPE " + parts.get(2));
            case CASE ->
                IntStream.range(0, parts.size() / 2)
                        .mapToObj(i -> " WHEN " + parts.get(2 * i) + " THEN " + parts.get(2 * i + 1))
                        .collect(Collectors.joining("", "CASE", " ELSE " + parts.get(parts.size() - 1) + " END"));
        };
    }
}
