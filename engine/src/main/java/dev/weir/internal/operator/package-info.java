/** What operators have in common: the batch that they pass on, and the outlet where rows and rejects leave. */
@NullMarked
package dev.weir.internal.operator;

import org.jspecify.annotations.NullMarked;
