/** Joins: as-of, interval, latest and lookup, and the rows that they keep. */
@NullMarked
package dev.weir.internal.operator.join;

import org.jspecify.annotations.NullMarked;
