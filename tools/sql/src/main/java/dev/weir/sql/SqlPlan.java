package dev.weir.sql;

import dev.weir.Expr;
import dev.weir.Query;
import dev.weir.Schema;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A query that is ready to run, and how to feed and print it.
 *
 * @param query its {@link Query#columns} are the values of the outputs, then their companions
 * @param fields where each of the schema's fields comes from, in the schema's order. One column can fill several
 *     fields, and the time as well
 * @param timeColumn the input column that holds the event's time, spelled as the input spells it; null if none does
 * @param usesProcessingTime whether the event's time is to be the clock
 * @param outputs the columns that the user sees
 * @param keys the terms of GROUP BY besides the window, which between them hold all of {@link Query#keys}
 */
public record SqlPlan(
        Schema schema,
        Query query,
        List<Field> fields,
        @Nullable String timeColumn,
        boolean usesProcessingTime,
        List<Output> outputs,
        List<Output> keys) {
    public SqlPlan {
        fields = List.copyOf(fields);
        outputs = List.copyOf(outputs);
        keys = List.copyOf(keys);
    }

    /**
     * A field of the schema. A reader converts the column's value to the field's type: text, decimal or timestamp.
     *
     * @param column spelled as the input spells it; for JSON, a path with dots
     * @param index the column's place in a CSV header, from 0, which tells equal names apart; else -1
     * @param companion whether this is a decimal or boolean that is set only where the JSON value is such a token, and
     *     is otherwise null, never bad. The column's text field is set in either case
     */
    public record Field(Expr field, String column, int index, boolean companion) {}

    /**
     * A column of the result. A JSON field that the query gives no type is text with two companions: in a row where one
     * of them is not null, it is the value as its own type.
     */
    public record Output(String name, Expr value, Expr.@Nullable OfDecimal number, Expr.@Nullable OfBoolean bool) {}
}
