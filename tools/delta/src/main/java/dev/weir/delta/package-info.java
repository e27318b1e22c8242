/** A Delta Lake table as an output. */
@NullMarked
package dev.weir.delta;

import org.jspecify.annotations.NullMarked;
