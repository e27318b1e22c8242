/** The aggregate functions, over cells of longs. */
@NullMarked
package dev.weir.internal.aggregate;

import org.jspecify.annotations.NullMarked;
