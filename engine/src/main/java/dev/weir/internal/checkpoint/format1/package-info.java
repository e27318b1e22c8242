/** Reads what the first release stored. It is frozen: nothing here follows a later change of the engine. */
@NullMarked
package dev.weir.internal.checkpoint.format1;

import org.jspecify.annotations.NullMarked;
