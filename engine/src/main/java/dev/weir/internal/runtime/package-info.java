/** Carries records through the journal and the ring to the queries, and recovers them. */
@NullMarked
package dev.weir.internal.runtime;

import org.jspecify.annotations.NullMarked;
