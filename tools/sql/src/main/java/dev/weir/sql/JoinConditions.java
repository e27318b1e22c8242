package dev.weir.sql;

import static dev.weir.sql.Term.Operator.AND;
import static dev.weir.sql.Term.Operator.EQUAL;
import static dev.weir.sql.Term.Operator.LESS;
import static dev.weir.sql.Term.Operator.NOT;
import static dev.weir.sql.Term.Operator.OR;

import java.util.ArrayList;
import java.util.List;

/** What can be seen of a join's conditions before their names have a meaning. */
final class JoinConditions {
    private JoinConditions() {}

    /** The parts that must all hold. A BETWEEN is its two bounds. */
    static List<Term> split(Term condition) {
        List<Term> parts = new ArrayList<>();
        addParts(condition, parts);
        return List.copyOf(parts);
    }

    private static void addParts(Term condition, List<Term> parts) {
        Term denied = NOT.isRootOf(condition) ? condition.children().get(0) : null;
        if (AND.isRootOf(condition)) {
            condition.children().forEach(part -> addParts(part, parts));
        } else if (denied != null
                && OR.isRootOf(denied)
                && denied.children().stream().allMatch(LESS::isRootOf)) {
            denied.children().forEach(outside -> parts.add(NOT.of(outside)));
        } else {
            parts.add(condition);
        }
    }

    /** The two operands of {@code <}, {@code <=}, {@code >} or {@code >=}; or none, for any other condition. */
    static List<Term> ordered(Term condition) {
        Term comparison = NOT.isRootOf(condition) ? condition.children().get(0) : condition;
        return LESS.isRootOf(comparison) ? comparison.children() : List.of();
    }

    static void check(Select.Join join) {
        if (join.conditions().size() + join.using().size() > Limits.DEPTH) {
            throw new SqlException("the query is too large: a join has at most " + Limits.DEPTH + " conditions");
        }
        if (!join.isAsOf()) {
            if (join.tolerance() != null) {
                throw new SqlException("only an ASOF JOIN has a TOLERANCE; use one, or leave it out");
            }
            return;
        }
        List<Term> others = join.conditions().stream()
                .filter(condition -> !EQUAL.isRootOf(condition))
                .toList();
        if (join.using().isEmpty()
                && others.stream().allMatch(other -> ordered(other).isEmpty())) {
            throw new SqlException("an ASOF JOIN compares a time column of each side, as in"
                    + " ON l.k = r.k AND l.t >= r.t; a LATEST JOIN needs no time");
        }
        if (others.size() > 1) {
            throw new SqlException("the ON of an ASOF JOIN holds equal keys and one inequality of time columns, and no"
                    + " more; a WHERE tests the match, a view filters a side before the join, and TOLERANCE limits"
                    + " the match's age");
        }
    }
}
