package dev.weir.sql;

import dev.weir.Event;
import dev.weir.Expr;
import dev.weir.Weir;
import dev.weir.sql.internal.syntax.Script;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Computes the text of a record's time from its other columns. It runs the expression as a query of its own, so that
 * every function means what it does elsewhere. For one thread at a time.
 */
public final class TimeExpression {
    private final SqlPlan plan;
    private final StringBuilder result = new StringBuilder();
    private @Nullable Weir engine;
    private @Nullable Event event;

    TimeExpression(String expression, InputColumns header, ZoneId zone) {
        SqlOptions options = new SqlOptions().zone(zone);
        options.onlyText = true;
        plan = Sql.parse("SELECT CAST(" + expression + " AS TEXT)")
                .plan(header.openEnded ? InputColumns.unknown() : header, options);
    }

    /** An expression as {@link TermText} spells it. */
    static String canonical(String expression) {
        return TermText.of(
                ScriptLowering.lower(Script.parse("SELECT " + expression))
                        .selects()
                        .get(0)
                        .items()
                        .get(0)
                        .term(),
                Term.Name::text);
    }

    /** The names of the columns that the expression reads. */
    public List<String> columns() {
        return plan.fields().stream().map(SqlPlan.Field::column).toList();
    }

    /** Gives one of the {@link #columns} its value for the next {@link #compute}. The others are null. */
    public void set(int column, byte[] utf8, int offset, int length) {
        event().set((Expr.OfText) plan.fields().get(column).field(), utf8, offset, length);
    }

    /** Evaluates the expression. The text is valid until the next call, and empty for null or for a bad value. */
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
