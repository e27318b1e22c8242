/** Turns the calls on a source into records. */
@NullMarked
package dev.weir.internal.ingest;

import org.jspecify.annotations.NullMarked;
