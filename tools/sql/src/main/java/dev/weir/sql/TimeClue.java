package dev.weir.sql;

/** What says that a column is its stream's time. */
enum TimeClue {
    OPTION("--time"),
    WINDOW("the window"),
    AS_OF("the ASOF JOIN"),
    BOUND("the join's bound"),
    ROUNDING("date_trunc or time_bucket"),
    ORDER("the ORDER BY of an OVER");

    final String label;

    TimeClue(String label) {
        this.label = label;
    }

    /**
     * Whether this clue is ignored, and so is no conflict, if the earlier clue has named another column as the time.
     */
    boolean yieldsTo(TimeClue earlier) {
        return this == ORDER ? earlier != ORDER : (this == BOUND || this == ROUNDING) && earlier == OPTION;
    }
}
