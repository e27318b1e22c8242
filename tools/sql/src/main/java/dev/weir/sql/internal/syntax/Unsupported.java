package dev.weir.sql.internal.syntax;

import org.jspecify.annotations.Nullable;

/** What other dialects have and this one refuses, each with its way out. */
public final class Unsupported {
    public static final String JOIN =
            "a JOIN is not supported, since a query reads one stream; join the data beforehand";
    public static final String WITH = "WITH is not supported; write a single SELECT";
    public static final String SUBQUERY =
            "subqueries are not supported; run the inner query first, and pipe its output in";
    static final String TABLE_FUNCTION =
            "a function in FROM is not supported; a window goes in GROUP BY, as in GROUP BY tumble(t, '1m')";

    private Unsupported() {}

    /** The refusal of what this word starts, or null. Where a value is expected, most of these are plain names. */
    static @Nullable String startedBy(Token token) {
        String word = token.keyword();
        return switch (word) {
            case "JOIN", "INNER", "LEFT", "RIGHT", "FULL", "OUTER", "CROSS", "NATURAL", "ASOF", "LATERAL" -> JOIN;
            case "SELECT", "EXISTS" -> SUBQUERY;
            case "WITH" -> WITH;
            case "UNION", "INTERSECT", "EXCEPT", "MINUS" ->
                word + " is not supported; write a single SELECT, which can read several inputs";
            case "DISTINCT" -> "DISTINCT is supported only in count(DISTINCT x); use GROUP BY, or --dedup";
            case "OVER", "WINDOW", "QUALIFY" ->
                word + " is not supported; group by tumble, hop or session, and look back with previous()";
            case "OFFSET", "FETCH", "TOP" -> word + " is not supported; use ORDER BY and LIMIT alone";
            case "ROLLUP", "CUBE", "GROUPING", "ALL" -> word + " is not supported; list the keys in GROUP BY";
            case "INTO" -> "INTO is not supported; use --output";
            case "EMIT" -> "EMIT is not supported; use --mode and --trigger";
            case "ILIKE", "RLIKE", "REGEXP", "SIMILAR" ->
                word + " is not supported; use LIKE, with lower() to ignore case";
            case "ISNULL", "NOTNULL" -> word + " is not supported; use IS NULL or IS NOT NULL";
            case "WITHIN",
                    "IGNORE",
                    "RESPECT",
                    "COLLATE",
                    "TABLESAMPLE",
                    "MATCH_RECOGNIZE",
                    "PIVOT",
                    "UNPIVOT",
                    "FOR" -> word + " is not supported; leave it out";
            case "INSERT", "UPDATE", "DELETE", "CREATE", "DROP", "ALTER", "MERGE", "EXPLAIN", "VALUES" ->
                word + " is not supported; a query starts with SELECT";
            default -> null;
        };
    }
}
