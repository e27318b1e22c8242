package dev.weir.model;

import java.util.Collection;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What later steps make of a step's rows.
 *
 * @param timed whether one of them needs a row to have a time
 * @param conditional whether one of them has a condition, which may spare a value from being judged
 */
record Use(Set<Column> columns, boolean timed, boolean conditional) {
    static final Use NONE = new Use(Set.of(), false, false);

    Use(Collection<Column> columns, boolean timed, boolean conditional) {
        this(Set.copyOf(columns), timed, conditional);
    }

    /** For the input of a step that passes the columns on, and needs these too. */
    Use and(Collection<Column> more, boolean needsTime, boolean hasCondition) {
        return new Use(
                Stream.concat(columns.stream(), more.stream()).toList(),
                timed || needsTime,
                conditional || hasCondition);
    }
}
