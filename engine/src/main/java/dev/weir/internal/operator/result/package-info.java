/** The operators that keep the rows already given, for update mode and for complete mode. */
@NullMarked
package dev.weir.internal.operator.result;

import org.jspecify.annotations.NullMarked;
