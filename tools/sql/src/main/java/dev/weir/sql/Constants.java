package dev.weir.sql;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;

/** Works out the arguments that must be known when a query is planned, such as the {@code 2 / 13} of an ema. */
final class Constants {
    private static final MathContext DIGITS = new MathContext(38);

    private Constants() {}

    /** {@code what} names the argument, for the refusal of anything but arithmetic on numbers. */
    static BigDecimal number(Term term, String what) {
        if (term instanceof Term.Literal literal && literal.value() instanceof Number number) {
            return new BigDecimal(number.toString());
        }
        if (term instanceof Term.Operation operation) {
            List<BigDecimal> operands =
                    term.children().stream().map(child -> number(child, what)).toList();
            BigDecimal first = operands.get(0);
            BigDecimal last = operands.get(operands.size() - 1);
            BigDecimal result = switch (operation.operator()) {
                case ADD -> first.add(last, DIGITS);
                case SUBTRACT -> first.subtract(last, DIGITS);
                case MULTIPLY -> first.multiply(last, DIGITS);
                case DIVIDE -> last.signum() == 0 ? null : first.divide(last, DIGITS);
                case NEGATE -> first.negate();
                default -> null;
            };
            if (result != null) {
                return result;
            }
        }
        throw new SqlException(what + " is a constant number");
    }

    static long whole(Term term, String what) {
        BigDecimal number = number(term, what);
        try {
            return number.longValueExact();
        } catch (ArithmeticException e) {
            throw new SqlException(what + " is a whole number, not " + number, e);
        }
    }
}
