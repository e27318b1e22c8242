package dev.weir.sql;

import dev.weir.Event;
import dev.weir.Expr;
import dev.weir.Weir;
import dev.weir.formats.read.Computation;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Computes the text of a record's time from its other columns. It runs the expression as a query of its own, so that
 * every function means what it does elsewhere.
 */
final class ComputedTime implements Computation {
    private final SqlPlan plan;
    private final StringBuilder result = new StringBuilder();
    private @Nullable Weir engine;
    private @Nullable Event event;

    /** The plan is from {@link TimeExpression#plan}. */
    ComputedTime(SqlPlan plan) {
        this.plan = plan;
    }

    @Override
    public List<String> columns() {
        return plan.fields().stream().map(SqlPlan.Field::column).toList();
    }

    @Override
    public void set(int column, byte[] utf8, int offset, int length) {
        event().set((Expr.OfText) plan.fields().get(column).field(), utf8, offset, length);
    }

    @Override
    public CharSequence compute() {
        result.setLength(0);
        event().add();
        event = null;
        engine().source("columns").commit();
        engine().poll();
        return result;
    }

    private Event event() {
        if (event == null) {
            event = engine().source("columns").event(0);
        }
        return event;
    }

    /** It has no thread and no file, so it needs no closing. */
    private Weir engine() {
        if (engine == null) {
            Expr.OfText text = (Expr.OfText) plan.outputs().get(0).value();
            engine = Weir.builder(plan.schema())
                    .waiting(Weir.Waiting.THREADLESS)
                    .source("columns")
                    .query("time", plan.query(), row -> {
                        if (!row.isNull(text)) {
                            result.append(row.get(text));
                        }
                    })
                    .start();
        }
        return engine;
    }
}
