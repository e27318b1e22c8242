package dev.weir.sql;

import dev.weir.sql.internal.syntax.Script;
import java.time.ZoneId;

/** An expression of a record's columns that gives its time. */
final class TimeExpression {
    private TimeExpression() {}

    /** Plans a query whose only column is the expression's text. */
    static SqlPlan plan(String expression, InputColumns header, ZoneId zone) {
        SqlOptions options = new SqlOptions().zone(zone);
        options.onlyText = true;
        return Sql.parse("SELECT CAST(" + expression + " AS TEXT)")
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
}
