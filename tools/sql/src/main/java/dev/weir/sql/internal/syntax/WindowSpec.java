package dev.weir.sql.internal.syntax;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What follows OVER, or a name in WINDOW.
 *
 * @param base the named window that it adds to, or null
 */
public record WindowSpec(
        int at,
        @Nullable String base,
        List<Expression> partition,
        List<SortKey> order,
        @Nullable Frame frame) {
    /** A frame of ROWS or of RANGE, up to the current row. It is unbounded if {@code preceding} is null. */
    public record Frame(boolean rows, @Nullable Expression preceding) {}

    /** {@code name AS (window)}. */
    public record Named(int at, String name, WindowSpec window) {}
}
