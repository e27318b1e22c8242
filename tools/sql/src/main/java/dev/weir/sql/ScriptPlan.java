package dev.weir.sql;

import dev.weir.EventStream;
import dev.weir.Query;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The queries of a script, ready to run in one engine, and how to feed and print them.
 *
 * @param inputs one for each {@link SqlInput}, in the same order
 * @param queries in the script's order
 * @param unnamedAs the name under which the script reads the input that has none, or else empty
 * @param hasLatestJoin whether the order in which the events of different streams arrive can change a row
 * @param hasWindowWithinDay whether any window is so short that a date alone cannot place an event in it
 * @param warnings about what is most likely a mistake in the script, though it can run
 */
public record ScriptPlan(
        List<Input> inputs,
        List<Result> queries,
        String unnamedAs,
        boolean hasLatestJoin,
        boolean hasWindowWithinDay,
        List<String> warnings) {
    public ScriptPlan {
        inputs = List.copyOf(inputs);
        queries = List.copyOf(queries);
    }

    /**
     * A stream or lookup table. Its fields, time column and clock are as in {@link SqlPlan}; a typed stream has no such
     * fields.
     *
     * @param timeExpression what computes the time, if the time column is an expression of other columns
     * @param isRead whether any query reads it
     */
    public record Input(
            EventStream stream,
            List<SqlPlan.Field> fields,
            @Nullable String timeColumn,
            @Nullable TimeExpression timeExpression,
            boolean usesProcessingTime,
            boolean isRead) {
        public Input {
            fields = List.copyOf(fields);
        }
    }

    /** A query, with its outputs and keys as in {@link SqlPlan}. */
    public record Result(SqlTarget target, Query query, List<SqlPlan.Output> outputs, List<SqlPlan.Output> keys) {
        public Result {
            outputs = List.copyOf(outputs);
            keys = List.copyOf(keys);
        }
    }

    /** What to build the engine with. */
    public List<EventStream> streams() {
        return inputs.stream().map(Input::stream).toList();
    }

    /** The query with this {@link SqlTarget#name}. */
    public Query query(String name) {
        return queries.stream()
                .filter(result -> result.target().name().equals(name))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("the script has no query named '" + name + "', only "
                        + queries.stream().map(result -> result.target().name()).toList()))
                .query();
    }
}
