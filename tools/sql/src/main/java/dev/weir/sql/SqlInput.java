package dev.weir.sql;

import dev.weir.EventStream;
import dev.weir.Expr;
import dev.weir.Schema;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A stream or lookup table that a script can read. Immutable, so each setting returns a copy. Its settings override
 * those of {@link SqlOptions}, which apply to all streams. If a stream has the empty name, the script may call it by
 * any one name that no other input or view has.
 */
public final class SqlInput {
    final String name;
    final boolean lookup;
    final InputColumns columns;
    final @Nullable EventStream typed;
    final @Nullable String timeColumn;
    final @Nullable Dedup dedup;
    final List<Expr> formerFields;

    /** Whether {@link #formerFields} were stored for this same script, so that no text field may be added to them. */
    final boolean isFixed;

    /** What makes two events the same. The engine refuses both kinds at once. */
    record Dedup(List<String> forEver, List<String> withinWatermark) {
        static final Dedup NONE = new Dedup(List.of(), List.of());
    }

    private SqlInput(
            String name,
            boolean lookup,
            InputColumns columns,
            @Nullable EventStream typed,
            @Nullable String timeColumn,
            @Nullable Dedup dedup,
            List<Expr> formerFields,
            boolean isFixed) {
        this.isFixed = isFixed;
        this.formerFields = formerFields;
        this.name = name;
        this.lookup = lookup;
        this.columns = columns;
        this.typed = typed;
        this.timeColumn = timeColumn;
        this.dedup = dedup;
    }

    /** A stream of text. Its schema has the columns that the script uses, typed by how it uses them. */
    public static SqlInput stream(String name, InputColumns columns) {
        return new SqlInput(name, false, columns, null, null, null, List.of(), false);
    }

    /** A lookup table of text. */
    public static SqlInput lookupTable(String name, InputColumns columns) {
        return new SqlInput(name, true, columns, null, null, null, List.of(), false);
    }

    /**
     * A stream or lookup table with a schema of your own. The event's time goes by {@code event_time}, and by the name
     * that a window, a join or {@link #timeColumn} gives it.
     */
    public static SqlInput of(EventStream typed) {
        return new SqlInput(
                typed.name(), typed.isLookupTable(), InputColumns.unknown(), typed, null, null, List.of(), false);
    }

    /** See {@link SqlOptions#timeColumn}. */
    public SqlInput timeColumn(String column) {
        return withSettings(column, dedup);
    }

    /** See {@link SqlOptions#dedup}. */
    public SqlInput dedup(List<String> identity) {
        List<String> other = dedup == null ? List.of() : dedup.withinWatermark();
        return withSettings(timeColumn, new Dedup(List.copyOf(identity), other));
    }

    /** See {@link SqlOptions#dedupWithinWatermark}. */
    public SqlInput dedupWithinWatermark(List<String> identity) {
        List<String> other = dedup == null ? List.of() : dedup.forEver();
        return withSettings(timeColumn, new Dedup(other, List.copyOf(identity)));
    }

    /**
     * Gives the schema that a state directory has from an earlier, different script, so that fields keep their names.
     * That matters for a column that is read as two types, and so has two fields.
     */
    public SqlInput formerly(Schema schema) {
        return new SqlInput(name, lookup, columns, typed, timeColumn, dedup, schema.fields(), false);
    }

    /**
     * Gives the schema that a state directory has from this same script, so that the plan stays as it was. In format 1
     * a numeric column had no text field, and its text was printed from the number; such a script goes on doing that.
     */
    public SqlInput storedAs(Schema schema) {
        return new SqlInput(name, lookup, columns, typed, timeColumn, dedup, schema.fields(), true);
    }

    private SqlInput withSettings(@Nullable String time, @Nullable Dedup identity) {
        if (lookup && (time != null || (identity != null && !identity.equals(Dedup.NONE)))) {
            throw new SqlException("the lookup table " + name
                    + " has no time and keeps the last row of each key, so it takes neither --time nor --dedup");
        }
        return new SqlInput(name, lookup, columns, typed, time, identity, formerFields, isFixed);
    }
}
