/** Small questions about bytes, and the limits on an input. */
@NullMarked
package dev.weir.formats.internal.text;

import org.jspecify.annotations.NullMarked;
