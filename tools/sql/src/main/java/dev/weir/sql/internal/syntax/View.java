package dev.weir.sql.internal.syntax;

/** A query that {@code WITH} or {@code CREATE VIEW} gives a name. */
public record View(int at, String name, QueryExpression query) {}
