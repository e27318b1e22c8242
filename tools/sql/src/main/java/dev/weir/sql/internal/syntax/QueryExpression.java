package dev.weir.sql.internal.syntax;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Something that gives rows. */
public sealed interface QueryExpression {
    int at();

    /** A clause that is not written is null or empty. A window is one of the calls in {@code groupBy}. */
    record Select(
            int at,
            List<Item> items,
            @Nullable FromItem from,
            @Nullable Expression where,
            List<Expression> groupBy,
            @Nullable Expression fill,
            @Nullable Expression having,
            List<WindowSpec.Named> windows,
            @Nullable Expression qualify,
            List<SortKey> orderBy,
            @Nullable Long limit)
            implements QueryExpression {
        /** A selected column, or a star. The text is the value exactly as it is written. */
        public record Item(
                Expression value, String text, @Nullable String alias) {}
    }

    /** Two or more queries, joined by {@code UNION ALL}. */
    record UnionAll(int at, List<QueryExpression> branches) implements QueryExpression {}

    /** {@code WITH views body}. */
    record With(int at, List<View> views, QueryExpression body) implements QueryExpression {}
}
