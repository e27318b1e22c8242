/** UNION ALL: the rows of several views as one. */
@NullMarked
package dev.weir.internal.operator.union;

import org.jspecify.annotations.NullMarked;
