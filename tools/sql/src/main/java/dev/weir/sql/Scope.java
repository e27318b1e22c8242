package dev.weir.sql;

import java.util.List;

/** The columns that a query can name. */
interface Scope {
    String PROCESSING_TIME = "processing_time";

    /** The columns that {@code *} selects. */
    List<String> columns();

    /** Whether the name is known to be a column. */
    boolean knows(Term.Name name);

    /** Whether a name that is not known can be a column all the same. */
    boolean isOpenEnded();

    /** Refuses a name that cannot be a column. */
    Value column(Term.Name name);

    /** One of {@link #columns}. */
    Value column(int index);

    /** Says which column is the event's time, before any other is asked for. */
    void declareTime(Term.Name name);

    boolean hasTime();

    /** The refusal of a query that uses more of these columns than an event can hold. */
    default SqlException tooManyColumns() {
        return Limits.tooManyColumns();
    }

    static SqlException unknown(Term.Name name, List<String> columns) {
        return new SqlException("there is no column " + Names.quoted(name.text())
                + (columns.isEmpty() ? "" : "; the nearest are " + Names.nearest(name.text(), columns)));
    }
}
