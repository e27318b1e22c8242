package dev.weir.sql.internal.syntax;

/** An element of {@code ORDER BY}. */
public record SortKey(Expression value, boolean descending, boolean nullsFirst) {}
