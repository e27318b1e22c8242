package dev.weir.sql;

import dev.weir.Expr;
import dev.weir.Relation;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The columns of a stream, a lookup table or a view. Names here have no qualifier. */
sealed interface Rows permits StreamRows, ViewRows {
    /** Whether a name that is not known can be a column all the same. */
    enum Openness {
        CLOSED,
        /** The header is missing, as in an empty file. */
        NO_HEADER,
        JSON
    }

    /** The columns that {@code *} selects. */
    List<String> columns();

    Openness openness();

    /** Whether the name is known to be a column. */
    boolean knows(String name);

    /**
     * The column's number, which is past {@link #columns} if {@code *} does not list it. Refuses what cannot be one.
     */
    int indexOf(String name);

    /**
     * Compiles a column for a SELECT that reads these rows.
     *
     * @param handles that SELECT's expressions for the columns of {@link #relation}; null to get stand-ins of the right
     *     types
     */
    Value value(int index, @Nullable List<Expr> handles);

    /**
     * Says that this column carries the time of the streams behind it. All such calls come before any {@link #value}.
     */
    void nameTime(String name, TimeClue clue);

    boolean hasTime();

    /** What a join or a later step reads. It exists once the types are settled. */
    Relation relation();

    default boolean isOpenEnded() {
        return openness() != Openness.CLOSED;
    }

    static SqlException unknown(String name, List<String> columns) {
        return new SqlException("there is no column " + Names.quoted(name)
                + (columns.isEmpty() ? "" : "; the nearest are " + Names.nearest(name, columns)));
    }
}
