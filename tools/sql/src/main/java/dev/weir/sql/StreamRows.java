package dev.weir.sql;

import dev.weir.EventStream;
import dev.weir.Expr;
import dev.weir.Query;
import dev.weir.Relation;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A stream or a lookup table, with its settings. */
abstract sealed class StreamRows implements Rows permits InputRows, SchemaRows {
    static final String PROCESSING_TIME = "processing_time";
    /** The places of the two times and of the first field among a stream's columns. */
    static final int EVENT_TIME_PLACE = 0;

    static final int PROCESSING_TIME_PLACE = 1;
    static final int FIRST_FIELD_PLACE = 2;

    final SqlInput input;
    private final @Nullable String timeColumn;
    private final SqlInput.Dedup dedup;
    private boolean isRead;
    private @Nullable Relation joinable;

    StreamRows(SqlInput input, SqlOptions options) {
        this.input = input;
        SqlInput.Dedup forAll = new SqlInput.Dedup(options.dedup, options.dedupWithinWatermark);
        timeColumn = input.timeColumn != null || input.lookup ? input.timeColumn : options.timeColumn;
        dedup = input.lookup ? SqlInput.Dedup.NONE : Objects.requireNonNullElse(input.dedup, forAll);
    }

    /** Forgets what the last pass over the script asked for. */
    abstract void startPass();

    /** Whether every column had the type that its uses need. */
    abstract boolean isSettled();

    /** The stream as the last pass has declared it. */
    abstract EventStream stream();

    abstract ScriptPlan.OfInput plan(String nameInScript);

    /** What the user calls the column that the engine calls {@code event_time}. */
    abstract String timeName();

    /** The refusal of a query that uses more of these columns than an event can hold. */
    SqlException tooManyColumns() {
        return Limits.tooManyColumns();
    }

    final void markRead() {
        if (!isRead && timeColumn != null) {
            try {
                nameTime(timeColumn, TimeClue.OPTION);
            } catch (SqlException refusal) {
                throw ofOption("--time", refusal);
            }
        }
        isRead = true;
    }

    final boolean isRead() {
        return isRead;
    }

    final void addDedup(Query.Builder builder) {
        if (!dedup.forEver().isEmpty()) {
            builder.dedup(identity(dedup.forEver(), "--dedup"));
        }
        if (!dedup.withinWatermark().isEmpty()) {
            if (!hasTime()) {
                throw new SqlException(
                        "dedup within the watermark needs the event's time; name its column with --time");
            }
            builder.dedupWithinWatermark(identity(dedup.withinWatermark(), "--dedup-within-watermark"));
        }
    }

    /** An id is never rounded, so a JSON number counts by its text. */
    private Expr[] identity(List<String> columns, String option) {
        try {
            return columns.stream()
                    .map(name -> value(indexOf(name), null).expr())
                    .toArray(Expr[]::new);
        } catch (SqlException refusal) {
            throw ofOption(option, refusal);
        }
    }

    private SqlException ofOption(String option, SqlException refusal) {
        return input.name.isEmpty()
                ? refusal
                : new SqlException(
                        option + " does not fit the stream " + input.name + ": " + refusal.getMessage() + ". " + option
                                + " " + input.name + "=COLUMN is for that stream alone",
                        refusal);
    }

    /** The stream after its dedup, with the same columns. */
    @Override
    public final Relation relation() {
        if (joinable == null && dedup.equals(SqlInput.Dedup.NONE)) {
            joinable = stream();
        } else if (joinable == null) {
            Query.Builder distinct = Query.from(stream());
            addDedup(distinct);
            joinable = distinct.select(stream().columns().toArray(Expr[]::new)).as(input.name);
        }
        return joinable;
    }

    static Expr handle(Expr own, int place, @Nullable List<Expr> handles) {
        return handles == null ? own : handles.get(place);
    }
}
