package dev.weir.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;

/** A random valid expression must mean the same with all of its brackets as with only those that SQL needs. */
class PrecedenceTest {
    private static final int OR = 1;
    private static final int AND = 2;
    private static final int NOT = 3;
    private static final int COMPARISON = 4;
    private static final int SUM = 5;
    private static final int PRODUCT = 6;
    private static final int SIGN = 7;
    private static final int ATOM = 8;

    private record Written(String bare, String bracketed, int precedence) {}

    private record Operand(IntFunction<Written> kind, int leastPrecedence) {}

    private final Random random = new Random(1);

    @Test
    void bracketsThatAreNotNeededChangeNothing() {
        for (int i = 0; i < 1_500; i++) {
            Written written = condition(1 + random.nextInt(4));
            assertThat(meaning(written.bare())).as(written.bare()).isEqualTo(meaning(written.bracketed()));
        }
    }

    private static String meaning(String condition) {
        return Sql.parse("SELECT 1 WHERE " + condition)
                .plan(InputColumns.csv(List.of("a", "b", "s", "f")), new SqlOptions())
                .query()
                .toString();
    }

    private Written condition(int depth) {
        return switch (depth == 0 ? -1 : random.nextInt(10)) {
            case 0 -> form(depth, OR, "# OR #", conditions(OR, AND));
            case 1 -> form(depth, AND, "# AND #", conditions(AND, NOT));
            case 2 -> form(depth, NOT, "NOT #", conditions(COMPARISON, 0));
            case 3, 4 ->
                form(
                        depth,
                        COMPARISON,
                        oneOf("# = #", "# <> #", "# != #", "# < #", "# <= #", "# > #", "# >= #"),
                        numbers(SUM, SUM));
            case 5 -> form(depth, COMPARISON, oneOf("# BETWEEN # AND #", "# NOT BETWEEN # AND #"), numbers(SUM, SUM));
            case 6 -> form(depth, COMPARISON, oneOf("# IN (#, #)", "# NOT IN (#)"), numbers(SUM, SUM));
            case 7 ->
                form(depth, COMPARISON, oneOf("# IS NULL", "# IS NOT NULL", "# IS DISTINCT FROM #"), numbers(SUM, SUM));
            case 8 ->
                form(
                        depth,
                        COMPARISON,
                        oneOf("s || # LIKE 'x' || #", "# NOT LIKE 'x' ESCAPE '!'"),
                        numbers(ATOM, ATOM));
            case 9 ->
                form(
                        depth,
                        ATOM,
                        oneOf("coalesce(#, #)", "CASE WHEN # THEN # ELSE # END", "CAST(# AS BOOLEAN)"),
                        conditions(OR, OR));
            default -> form(depth, ATOM, oneOf("f", "TRUE", "NULL"), conditions(0, 0));
        };
    }

    private Written number(int depth) {
        return switch (depth == 0 ? -1 : random.nextInt(6)) {
            case 0, 1 -> form(depth, SUM, oneOf("# + #", "# - #"), numbers(SUM, PRODUCT));
            case 2 -> form(depth, PRODUCT, oneOf("# * #", "# / #", "# % #"), numbers(PRODUCT, SIGN));
            case 3 -> form(depth, SIGN, oneOf("-#", "+#"), numbers(ATOM, 0));
            case 4 ->
                form(
                        depth,
                        ATOM,
                        oneOf("round(#, #)", "CASE # WHEN # THEN # END", "CAST(# AS DOUBLE)"),
                        numbers(SUM, SUM));
            case 5 -> form(depth, ATOM, "#::int", numbers(ATOM, 0));
            default -> form(depth, ATOM, oneOf("a", "b", "7", "0.5"), numbers(0, 0));
        };
    }

    /** The first operand, and each of the others. */
    private List<Operand> conditions(int first, int others) {
        return List.of(new Operand(this::condition, first), new Operand(this::condition, others));
    }

    private List<Operand> numbers(int first, int others) {
        return List.of(new Operand(this::number, first), new Operand(this::number, others));
    }

    private static Written form(int depth, int precedence, String pattern, List<Operand> operands) {
        String[] pieces = pattern.split("#", -1);
        StringBuilder bare = new StringBuilder(pieces[0]);
        StringBuilder bracketed = new StringBuilder(pieces[0]);
        for (int i = 1; i < pieces.length; i++) {
            Operand operand = operands.get(i == 1 ? 0 : 1);
            Written child = operand.kind().apply(depth - 1);
            bare.append(child.precedence() < operand.leastPrecedence() ? "(" + child.bare() + ")" : child.bare())
                    .append(pieces[i]);
            bracketed.append("(" + child.bracketed() + ")").append(pieces[i]);
        }
        return new Written(bare.toString(), bracketed.toString(), precedence);
    }

    private String oneOf(String... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
