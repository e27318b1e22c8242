package dev.weir.sql;

import static dev.weir.sql.Term.Operator.ADD;
import static dev.weir.sql.Term.Operator.AND;
import static dev.weir.sql.Term.Operator.CASE;
import static dev.weir.sql.Term.Operator.CONCAT;
import static dev.weir.sql.Term.Operator.DIVIDE;
import static dev.weir.sql.Term.Operator.EQUAL;
import static dev.weir.sql.Term.Operator.IS_NULL;
import static dev.weir.sql.Term.Operator.LESS;
import static dev.weir.sql.Term.Operator.LIKE;
import static dev.weir.sql.Term.Operator.MODULO;
import static dev.weir.sql.Term.Operator.MULTIPLY;
import static dev.weir.sql.Term.Operator.NEGATE;
import static dev.weir.sql.Term.Operator.NOT;
import static dev.weir.sql.Term.Operator.OR;
import static dev.weir.sql.Term.Operator.SUBTRACT;

import dev.weir.sql.internal.syntax.Expression;
import dev.weir.sql.internal.syntax.SortKey;
import dev.weir.sql.internal.syntax.SqlText;
import dev.weir.sql.internal.syntax.WindowSpec;
import java.time.Period;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Rewrites an expression with the few operators of a {@link Term}, and refuses what cannot be compiled. */
final class TermLowering {
    final Set<String> warnings = new LinkedHashSet<>();

    private final SqlText text;
    private final Locator locator;
    private NamedWindows windows;

    /** A named window could otherwise hold a call over itself. */
    private boolean inWindow;

    TermLowering(SqlText text, Locator locator) {
        this.text = text;
        this.locator = locator;
        windows = new NamedWindows(List.of(), text);
    }

    /** These names hold for all expressions up to the next call. */
    void useWindows(List<WindowSpec.Named> named) {
        windows = new NamedWindows(named, text);
    }

    Term lower(Expression expression) {
        Term term = term(expression);
        // Operators such as BETWEEN repeat an operand, so a short text can stand for a huge tree.
        int[] visited = {0};
        if (term.contains(part -> ++visited[0] > Limits.TERMS)) {
            throw Limits.tooLarge();
        }
        return term;
    }

    private Term term(Expression expression) {
        return locator.note(convert(expression), expression.at());
    }

    private Term convert(Expression expression) {
        if (expression instanceof Expression.Name name) {
            return new Term.Name(name.parts());
        } else if (expression instanceof Expression.Star star) {
            return new Term.Star(String.join(".", star.qualifier()));
        } else if (expression instanceof Expression.Literal literal) {
            return new Term.Literal(literal.value());
        } else if (expression instanceof Expression.Interval interval) {
            return interval(interval);
        } else if (expression instanceof Expression.Unary unary) {
            return unary(unary.operator(), term(unary.operand()));
        } else if (expression instanceof Expression.Binary binary) {
            return binary(binary.operator(), term(binary.left()), term(binary.right()));
        } else if (expression instanceof Expression.Case choice) {
            return choice(choice);
        } else if (expression instanceof Expression.Cast cast) {
            return new Term.Cast(term(cast.value()), cast.type(), cast.lenient());
        } else if (expression instanceof Expression.Call call) {
            return call(call);
        } else if (expression instanceof Expression.Over over) {
            return over(over);
        }
        return condition(expression);
    }

    private Term condition(Expression expression) {
        if (expression instanceof Expression.And) {
            return AND.across(terms(expression.children()));
        } else if (expression instanceof Expression.Or) {
            return OR.across(terms(expression.children()));
        } else if (expression instanceof Expression.Between range) {
            Term value = term(range.value());
            Term outside = OR.of(LESS.of(value, term(range.low())), LESS.of(term(range.high()), value));
            return notIf(!range.negated(), outside);
        } else if (expression instanceof Expression.In in) {
            Term value = term(in.value());
            List<Term> tests = terms(in.choices()).stream()
                    .map(choice -> EQUAL.of(value, choice))
                    .toList();
            return notIf(in.negated(), OR.across(tests));
        } else if (expression instanceof Expression.Like like) {
            return notIf(
                    like.negated(), LIKE.of(term(like.value()), term(like.pattern()), new Term.Literal(like.escape())));
        }
        throw new IllegalStateException("no term stands for " + expression);
    }

    private Term interval(Expression.Interval interval) {
        warnOfMinutes(interval);
        Period months = Months.parse(interval.text());
        try {
            return new Term.Literal(months != null ? months : Durations.parse(interval.text()));
        } catch (IllegalArgumentException e) {
            throw text.error(interval.at(), String.valueOf(e.getMessage()));
        }
    }

    private void warnOfMinutes(Expression duration) {
        Object written = duration instanceof Expression.Interval interval
                ? interval.text()
                : duration instanceof Expression.Literal literal ? literal.value() : null;
        String warning = Months.warning(String.valueOf(written));
        if (warning != null) {
            warnings.add(warning);
        }
    }

    private static Term unary(Expression.Unary.Operator operator, Term operand) {
        Long whole = operand instanceof Term.Literal literal && literal.value() instanceof Long value ? value : null;
        return switch (operator) {
            case PLUS -> whole != null ? operand : ADD.of(new Term.Literal(0L), operand);
            case MINUS -> whole != null ? new Term.Literal(-whole) : NEGATE.of(operand);
            case NOT -> NOT.of(operand);
            case IS_NULL -> IS_NULL.of(operand);
            case IS_NOT_NULL -> NOT.of(IS_NULL.of(operand));
            case IS_TRUE -> holds(operand);
            case IS_NOT_TRUE -> NOT.of(holds(operand));
            case IS_FALSE -> holds(NOT.of(operand));
            case IS_NOT_FALSE -> NOT.of(holds(NOT.of(operand)));
        };
    }

    private static Term binary(Expression.Binary.Operator operator, Term left, Term right) {
        return switch (operator) {
            case ADD -> ADD.of(left, right);
            case SUBTRACT -> SUBTRACT.of(left, right);
            case MULTIPLY -> MULTIPLY.of(left, right);
            case DIVIDE -> DIVIDE.of(left, right);
            case MODULO -> MODULO.of(left, right);
            case CONCAT -> CONCAT.of(left, right);
            case EQUAL -> EQUAL.of(left, right);
            case NOT_EQUAL -> NOT.of(EQUAL.of(left, right));
            case LESS -> LESS.of(left, right);
            case LESS_OR_EQUAL -> NOT.of(LESS.of(right, left));
            case GREATER -> LESS.of(right, left);
            case GREATER_OR_EQUAL -> NOT.of(LESS.of(left, right));
            case IS_DISTINCT_FROM -> NOT.of(same(left, right));
            case IS_NOT_DISTINCT_FROM -> same(left, right);
        };
    }

    private Term choice(Expression.Case choice) {
        Expression written = choice.subject();
        Term subject = written == null ? null : term(written);
        List<Term> operands = new ArrayList<>();
        for (Expression.Case.When when : choice.whens()) {
            Term test = term(when.test());
            operands.add(subject == null ? test : EQUAL.of(subject, test));
            operands.add(term(when.result()));
        }
        Expression otherwise = choice.otherwise();
        operands.add(otherwise == null ? new Term.Literal(null) : term(otherwise));
        return new Term.Operation(CASE, List.copyOf(operands));
    }

    private Term.Call call(Expression.Call call) {
        String function = call.function().toLowerCase(Locale.ROOT);
        List<Term> arguments = new ArrayList<>(terms(call.arguments()));
        if (function.equals("lead")) {
            throw text.error(
                    call.at(),
                    "lead is not supported, since a row would wait for ever; an ASOF JOIN with a TOLERANCE looks forward");
        }
        if (!Functions.exists(function)) {
            throw text.error(call.at(), Functions.unknown(call.function()));
        }
        if (!call.orderBy().isEmpty() && !AggregateCalls.PICKS.contains(function)) {
            throw text.error(call.at(), "only first and last take an ORDER BY, as in first(price ORDER BY id)");
        }
        call.orderBy().forEach(key -> arguments.add(sorted(key)));
        if (WindowCall.FUNCTIONS.contains(function) || function.equals(TimeFunctions.TIME_BUCKET)) {
            call.arguments().forEach(this::warnOfMinutes);
        }
        Expression filter = call.filter();
        return new Term.Call(function, List.copyOf(arguments), call.distinct(), filter == null ? null : term(filter));
    }

    private Term over(Expression.Over over) {
        if (inWindow) {
            throw text.error(over.at(), "a window cannot hold another OVER; select that in a view");
        }
        Term.Call call = call(over.call());
        WindowSpec window = windows.resolve(over.window());
        WindowSpec.Frame frame = window.frame();
        Expression preceding = frame == null ? null : frame.preceding();
        inWindow = true;
        Term term = new Term.Over(
                call,
                terms(window.partition()),
                window.order().stream().map(this::sorted).toList(),
                frame == null ? Term.Over.Frame.NONE : frame.rows() ? Term.Over.Frame.ROWS : Term.Over.Frame.RANGE,
                preceding == null ? null : term(preceding));
        inWindow = false;
        return term;
    }

    private Term.Sorted sorted(SortKey key) {
        return new Term.Sorted(term(key.value()), key.descending(), key.nullsFirst());
    }

    /** True if both are equal or both are null, and never null. */
    private static Term same(Term left, Term right) {
        return OR.of(holds(EQUAL.of(left, right)), AND.of(IS_NULL.of(left), IS_NULL.of(right)));
    }

    /** True if the condition is true, and never null. */
    private static Term holds(Term condition) {
        return CASE.of(condition, new Term.Literal(true), new Term.Literal(false));
    }

    private static Term notIf(boolean negated, Term condition) {
        return negated ? NOT.of(condition) : condition;
    }

    private List<Term> terms(List<Expression> expressions) {
        List<Term> terms = new ArrayList<>();
        for (Expression expression : expressions) {
            terms.add(term(expression));
        }
        return List.copyOf(terms);
    }
}
