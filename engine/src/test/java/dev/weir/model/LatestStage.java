package dev.weir.model;

import dev.weir.Expr;
import dev.weir.Join;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/** A latest join. It keeps no left row, so that is still its event to the next step, which may find it bad or late. */
class LatestStage extends JoinStage {
    LatestStage(Sides sides) {
        super(sides);
    }

    @Override
    Join join(Reading right, Map<Column, Expr> left, List<Expr.OfBoolean> conditions) {
        return Join.latest(right.relation(), conditions.toArray(Expr.OfBoolean[]::new));
    }

    @Override
    final boolean needsTime() {
        return false;
    }

    /** Gives the partner of a left row, or null. */
    UnaryOperator<Fact> partners(DataflowModel model) {
        List<Fact> rights = accepted(model, true);
        return left -> Fact.first(
                rights.stream()
                        .filter(right -> right.moment() < left.moment() && keysMatch(left, right))
                        .toList(),
                Comparator.comparingInt(right -> -right.moment()));
    }

    @Override
    final History history(DataflowModel model) {
        UnaryOperator<Fact> partners = partners(model);
        List<Fact> rows = new ArrayList<>();
        for (Fact left : model.history(sides.left()).facts()) {
            if (model.rejects.judge(left, new Use(sides.keys(), false, false))) {
                continue;
            }
            Fact match = partners.apply(left);
            if (match != null || sides.keepsLeft()) {
                rows.add(left.with(pair(left, match)));
            }
        }
        return new History(rows, watermarks(model, List.of()));
    }

    @Override
    boolean remembersKeys() {
        return true;
    }

    @Override
    public String toString() {
        return describe("latest");
    }
}
