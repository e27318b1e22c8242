package dev.weir.sql;

import java.util.List;

/** What is known of an input's columns before a query is planned. Immutable. */
public final class InputColumns {
    final List<String> names;
    /** Whether records can have other columns too. */
    final boolean openEnded;
    /** Whether each value says that it is a number, a boolean or text. */
    final boolean selfTyped;

    private InputColumns(List<String> names, boolean openEnded, boolean selfTyped) {
        this.names = List.copyOf(names);
        this.openEnded = openEnded;
        this.selfTyped = selfTyped;
    }

    /**
     * A CSV header. A name matches exactly if it can, else ignoring case and surrounding spaces; others are refused.
     */
    public static InputColumns csv(List<String> header) {
        return new InputColumns(header, false, false);
    }

    /**
     * JSON or line protocol. Any name is taken as it is written, {@code data.p} included, and numbers stay numbers.
     *
     * @param seen the fields of the first records, which {@code *} selects; may be empty
     */
    public static InputColumns json(List<String> seen) {
        return new InputColumns(seen, true, true);
    }

    /** Text whose header is not known, as of an empty file. Any name is taken as it is written. */
    public static InputColumns unknown() {
        return new InputColumns(List.of(), true, false);
    }
}
