/** How snapshots and catalogs are stored, and when the next snapshot is due. */
@NullMarked
package dev.weir.internal.checkpoint;

import org.jspecify.annotations.NullMarked;
