package dev.weir.sql.internal.syntax;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A part of a script, up to its semicolon. */
public sealed interface Statement {
    int at();

    /** A query on its own, whose rows go to the default output. */
    record Run(int at, QueryExpression query) implements Statement {}

    /** {@code CREATE VIEW name AS query}. */
    record CreateView(int at, View view) implements Statement {}

    /** {@code COPY source TO 'target' (options)}. The source is a name or a subquery, without an alias. */
    record Copy(int at, FromItem source, String target, List<Option> options) implements Statement {
        /** Such as {@code mode update}. The name is in lower case, and the value is as written but without quotes. */
        public record Option(int at, String name, @Nullable String value) {}
    }
}
