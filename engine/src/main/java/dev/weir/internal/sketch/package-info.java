/** The arithmetic and the text forms of the sketches. Stored sketches depend on all of it, so it never changes. */
@NullMarked
package dev.weir.internal.sketch;

import org.jspecify.annotations.NullMarked;
