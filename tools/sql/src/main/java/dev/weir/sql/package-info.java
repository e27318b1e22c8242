/** Turns SQL into a schema and a query. Start at {@link dev.weir.sql.Sql}. */
@NullMarked
package dev.weir.sql;

import org.jspecify.annotations.NullMarked;
