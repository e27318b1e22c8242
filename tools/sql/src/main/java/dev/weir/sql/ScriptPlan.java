package dev.weir.sql;

import dev.weir.EventStream;
import dev.weir.Query;
import dev.weir.formats.read.Binding;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The queries of a script, ready to run in one engine, and how to feed and print them. Immutable. */
public final class ScriptPlan {
    private final List<OfInput> inputs;
    private final List<OfQuery> queries;
    private final boolean hasWindowWithinDay;
    private final List<String> warnings;

    ScriptPlan(List<OfInput> inputs, List<OfQuery> queries, boolean hasWindowWithinDay, List<String> warnings) {
        this.inputs = List.copyOf(inputs);
        this.queries = List.copyOf(queries);
        this.hasWindowWithinDay = hasWindowWithinDay;
        this.warnings = List.copyOf(warnings);
    }

    /** What to build the engine with. */
    public List<EventStream> streams() {
        return inputs.stream().map(OfInput::stream).toList();
    }

    /** One for each {@link SqlInput}, in the same order. */
    public List<OfInput> inputs() {
        return inputs;
    }

    /** The stream or lookup table that has the name of this {@link SqlInput}. */
    public OfInput input(String name) {
        return inputs.stream()
                .filter(input -> input.stream.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("the script has no input named '" + name + "', only "
                        + streams().stream().map(EventStream::name).toList()));
    }

    /**
     * Tells the readers of files, topics and requests how to fill an input's fields. It needs {@code weir-formats}. An
     * input with a schema of your own needs a binding of your own.
     */
    public Binding binding(String input) {
        return Bindings.of(input(input), hasWindowWithinDay);
    }

    /** In the script's order. */
    public List<OfQuery> queries() {
        return queries;
    }

    /** The query with this {@link SqlTarget#name}. */
    public Query query(String name) {
        return queries.stream()
                .filter(each -> each.target.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("the script has no query named '" + name + "', only "
                        + queries.stream().map(each -> each.target.name()).toList()))
                .query;
    }

    /** Sentences about what is most likely a mistake in the script, though it can run. */
    public List<String> warnings() {
        return warnings;
    }

    /** A stream or lookup table of the script. */
    public static final class OfInput {
        /** Null for a stream with a schema of the user's own. */
        final @Nullable Text text;

        private final EventStream stream;
        private final String nameInScript;
        private final boolean isRead;

        /**
         * How the input is filled from text.
         *
         * @param timeExpression the plan that computes the time, if the time column is an expression of other columns
         */
        record Text(
                List<SqlPlan.Field> fields,
                @Nullable String timeColumn,
                @Nullable SqlPlan timeExpression,
                boolean usesProcessingTime) {}

        OfInput(EventStream stream, String nameInScript, boolean isRead, @Nullable Text text) {
            this.stream = stream;
            this.nameInScript = nameInScript;
            this.isRead = isRead;
            this.text = text;
        }

        public EventStream stream() {
            return stream;
        }

        /** The stream's name, or for the input that has none, what the script calls it. */
        public String nameInScript() {
            return nameInScript;
        }

        /** Whether any query reads it. */
        public boolean isRead() {
            return isRead;
        }

        /** As {@link SqlPlan#fields}. It is empty for a stream with a schema of your own. */
        public List<SqlPlan.Field> fields() {
            return text == null ? List.of() : text.fields;
        }

        /** As {@link SqlPlan#timeColumn}. */
        public @Nullable String timeColumn() {
            return text == null ? null : text.timeColumn;
        }

        /** As {@link SqlPlan#usesProcessingTime}. */
        public boolean usesProcessingTime() {
            return text != null && text.usesProcessingTime;
        }
    }

    /** A query of the script. */
    public static final class OfQuery {
        private final SqlTarget target;
        private final Query query;
        private final List<SqlPlan.Output> outputs;
        private final List<SqlPlan.Output> keys;

        OfQuery(SqlTarget target, Query query, List<SqlPlan.Output> outputs, List<SqlPlan.Output> keys) {
            this.target = target;
            this.query = query;
            this.outputs = List.copyOf(outputs);
            this.keys = List.copyOf(keys);
        }

        public SqlTarget target() {
            return target;
        }

        public Query query() {
            return query;
        }

        /** As {@link SqlPlan#outputs}. */
        public List<SqlPlan.Output> outputs() {
            return outputs;
        }

        /** As {@link SqlPlan#keys}. */
        public List<SqlPlan.Output> keys() {
            return keys;
        }
    }
}
