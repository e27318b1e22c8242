/** Computes expressions a column at a time. */
@NullMarked
package dev.weir.internal.expr;

import org.jspecify.annotations.NullMarked;
