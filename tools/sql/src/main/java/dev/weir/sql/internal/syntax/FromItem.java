package dev.weir.sql.internal.syntax;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a query reads. */
public sealed interface FromItem {
    int at();

    /** A stream, a view or a lookup table. The name keeps any dots, as in {@code trades.csv}. */
    record Named(int at, String name, @Nullable String alias) implements FromItem {}

    /** A query in brackets. */
    record Subquery(int at, QueryExpression query, @Nullable String alias) implements FromItem {}

    /** It has {@code on}, or {@code using}, or neither. A chain of joins nests on the left. */
    record Join(
            int at,
            FromItem left,
            Match match,
            Type type,
            FromItem right,
            @Nullable Expression on,
            List<Expression.Name> using,
            @Nullable Expression tolerance)
            implements FromItem {
        /** Which of the right rows that meet the condition a left row is paired with. */
        public enum Match {
            EVERY,
            ASOF,
            LATEST
        }

        /** Whose unmatched rows are kept. An as-of or latest join is inner or left. */
        public enum Type {
            INNER,
            LEFT,
            RIGHT,
            FULL
        }
    }
}
