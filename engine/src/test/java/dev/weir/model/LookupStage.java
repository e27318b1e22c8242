package dev.weir.model;

import dev.weir.Expr;
import dev.weir.Join;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/** A join with a lookup table. */
final class LookupStage extends LatestStage {
    LookupStage(Sides sides) {
        super(sides);
    }

    @Override
    Join join(Reading right, Map<Column, Expr> left, List<Expr.OfBoolean> conditions) {
        return Join.with(right.relation(), conditions.toArray(Expr.OfBoolean[]::new));
    }

    @Override
    UnaryOperator<Fact> partners(DataflowModel model) {
        Feed table = ((StreamStage) sides.right()).feed;
        List<Map<List<Object>, Fact>> versions = new ArrayList<>();
        Map<List<Object>, Fact> inUse = new HashMap<>();
        Map<List<Object>, Fact> written = inUse;
        for (Step step : model.tape.steps) {
            versions.add(new HashMap<>(inUse));
            if (step instanceof Step.Replacement replacement
                    && replacement.table().equals(table.stream())) {
                written = replacement.ends() ? written : new HashMap<>();
                inUse = replacement.ends() ? written : inUse;
            } else if (step instanceof Step.Change change && change.table().equals(table.stream())) {
                for (Input input : change.rows()) {
                    Fact row = new Fact(versions.size(), table.valuesOf(input), input.line(), true, false);
                    if (!judge(model, true, row)) {
                        written.put(row.get(sides.keys()), change.removes() ? null : row);
                    }
                }
            }
        }
        return left -> hasKey(left) ? versions.get(left.moment() - 1).get(left.get(sides.keys())) : null;
    }

    @Override
    public String toString() {
        return describe("lookup");
    }
}
