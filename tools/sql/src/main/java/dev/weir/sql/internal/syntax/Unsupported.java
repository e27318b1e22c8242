package dev.weir.sql.internal.syntax;

import org.jspecify.annotations.Nullable;

/** What other dialects have and this one refuses, each with its way out. */
final class Unsupported {
    static final String JOIN = "this kind of JOIN is not supported; after FROM, write"
            + " [ASOF | LATEST] [LEFT | RIGHT | FULL] JOIN with ON or USING. Two streams need ASOF, LATEST or a bound"
            + " on their times with BETWEEN; a table needs --lookup";
    static final String TABLE_FUNCTION =
            "a function in FROM is not supported; a window goes in GROUP BY, as in GROUP BY tumble(t, '1m')";

    private Unsupported() {}

    /** The refusal of what this word starts, or null. Where a value is expected, most of these are plain names. */
    static @Nullable String startedBy(Token token) {
        String word = token.keyword();
        return switch (word) {
            case "JOIN", "INNER", "LEFT", "RIGHT", "FULL", "OUTER", "CROSS", "NATURAL", "ASOF", "LATERAL" -> JOIN;
            case "SELECT", "EXISTS" -> "subqueries are supported only in FROM; make it a view, and JOIN that";
            case "WITH" -> "WITH is not supported here; it starts a query, or a subquery in FROM";
            case "UNION" -> "UNION is not supported, since it would keep every row; use UNION ALL";
            case "INTERSECT", "EXCEPT", "MINUS" -> word + " is not supported; use a JOIN";
            case "DISTINCT" -> "DISTINCT is supported only in count(DISTINCT x); use GROUP BY, or --dedup";
            case "OVER" -> "OVER follows a call, as in avg(x) OVER (ORDER BY t)";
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
            case "CREATE" -> "CREATE is supported only as CREATE VIEW name AS SELECT ..., at the start of a statement";
            case "INSERT", "UPDATE", "DELETE", "DROP", "ALTER", "MERGE", "EXPLAIN", "VALUES" ->
                word + " is not supported; a query starts with SELECT";
            default -> null;
        };
    }
}
