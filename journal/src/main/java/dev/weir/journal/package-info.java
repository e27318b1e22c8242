/** A checksummed log of opaque records, and a snapshot store. Internal to Weir: no compatibility is promised. */
@NullMarked
package dev.weir.journal;

import org.jspecify.annotations.NullMarked;
