/** Writes a query's rows to a table of SQLite or PostgreSQL, exactly once. */
@NullMarked
package dev.weir.jdbc;

import org.jspecify.annotations.NullMarked;
