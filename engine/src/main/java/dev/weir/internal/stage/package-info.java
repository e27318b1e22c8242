/** Cuts a query into stages that can each be split by key, for a host that runs many engines. */
@NullMarked
package dev.weir.internal.stage;

import org.jspecify.annotations.NullMarked;
