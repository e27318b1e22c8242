/** How late events arrive, and which delay to choose. */
@NullMarked
package dev.weir.cli.internal.lateness;

import org.jspecify.annotations.NullMarked;
