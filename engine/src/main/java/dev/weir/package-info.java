/** Weir's API. Start at {@link dev.weir.Weir}. Packages named internal may change in any release. */
@NullMarked
package dev.weir;

import org.jspecify.annotations.NullMarked;
