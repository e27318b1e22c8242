package dev.weir.sql;

import static dev.weir.Expressions.coalesce;
import static dev.weir.Expressions.floor;
import static dev.weir.Expressions.literal;

import dev.weir.Expr;
import dev.weir.Join;
import dev.weir.Query;
import dev.weir.Relation;
import dev.weir.sql.Compiler.Place;
import dev.weir.sql.Value.Companions;
import dev.weir.sql.internal.syntax.FromItem;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** One pass over one join. */
final class JoinPlanner {
    private static final Place ON = new Place("ON", true, List.of(), false);

    private final Scope scope;
    private final Select.Join join;
    private final Compiler compiler;
    private final Coercions as;
    private final List<Expr.OfBoolean> conditions = new ArrayList<>();

    /** The compiler is for this scope, whose own table is the right side. */
    JoinPlanner(Scope scope, Compiler compiler, Coercions as, Locator locator) {
        this.scope = scope;
        this.compiler = compiler;
        this.as = as;
        join = scope.join();
        join.conditions().forEach(this::add);
        for (int i = 0; i < join.using().size(); i++) {
            Term.Name name = join.using().get(i);
            Term left = locator.get(name, () -> scope.left().resolve(name));
            Term right = locator.get(name, () -> scope.own(name.text()));
            boolean isTime = join.isAsOf() && i == join.using().size() - 1;
            add(
                    isTime
                            ? Term.Operator.NOT.of(Term.Operator.LESS.of(left, right))
                            : Term.Operator.EQUAL.of(left, right));
        }
    }

    static boolean needsTime(Scope joined) {
        return joined.join().match() != FromItem.Join.Match.LATEST
                && !(joined.rows instanceof StreamRows table && table.input.lookup);
    }

    private void add(Term condition) {
        List<Value> operands = Term.Operator.EQUAL.isRootOf(condition)
                ? condition.children().stream()
                        .map(operand -> compiler.compile(operand, ON))
                        .toList()
                : List.of();
        Companions left = operands.isEmpty() ? null : Companions.of(operands.get(0));
        Companions right = operands.isEmpty() ? null : Companions.of(operands.get(1));
        if (left == null || right == null) {
            conditions.add(as.condition(compiler.compile(condition, ON)));
            return;
        }
        // A join key must be a plain equality, so JSON values are compared by whole part and by fraction. The numbers
        // 1.0 and 1 and the text "1" then all match.
        conditions.add(wholePart(operands.get(0), left).equalTo(wholePart(operands.get(1), right)));
        conditions.add(fraction(left).equalTo(fraction(right)));
    }

    private static Expr.OfText wholePart(Value value, Companions json) {
        return coalesce(floor(json.number()).toText(), value.expr().toText());
    }

    private static Expr.OfDecimal fraction(Companions json) {
        return coalesce(json.number().minus(floor(json.number())), literal(0).toDecimal());
    }

    void addTo(Query.Builder builder, Sides sides, SqlOptions options) {
        Relation right = sides.relation(scope.sides().size() - 1);
        Expr.OfBoolean[] all = conditions.toArray(Expr.OfBoolean[]::new);
        Join planned = switch (join.match()) {
            case ASOF -> Join.asOf(right, all);
            case LATEST -> Join.latest(right, all);
            case EVERY -> Join.with(right, all);
        };
        planned = join.keepsLeft() ? planned.left() : planned;
        planned = join.keepsRight() ? planned.right() : planned;
        Duration tolerance = join.tolerance() == null && join.isAsOf() ? options.forgetAfter : join.tolerance();
        builder.join(tolerance == null ? planned : planned.tolerance(tolerance));
        try {
            // The engine checks joins only when a query is built. Build one now, so that an error points at this join.
            builder.select(literal(true));
        } catch (IllegalArgumentException refusal) {
            boolean lacksTime = needsTime(scope) && !(scope.hasTime() && scope.rows.hasTime());
            throw new SqlException(
                    sides.inUsersTerms(refusal).getMessage()
                            + (lacksTime && !join.isAsOf()
                                    ? ". A side has no time column: an INTERVAL in the bound names one, or --time does"
                                    : ""),
                    refusal);
        }
    }
}
