/** Columns of values, and exact arithmetic on them. */
@NullMarked
package dev.weir.internal.value;

import org.jspecify.annotations.NullMarked;
