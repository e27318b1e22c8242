/** The operator that lets only the first event of each identity through. */
@NullMarked
package dev.weir.internal.operator.dedup;

import org.jspecify.annotations.NullMarked;
