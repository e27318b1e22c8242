/** A query as a pure state machine: records in, rows out. No thread, clock, file or lock. */
@NullMarked
package dev.weir.internal.core;

import org.jspecify.annotations.NullMarked;
