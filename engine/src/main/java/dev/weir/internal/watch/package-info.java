/** Lets another thread watch a query, which never waits for it and allocates nothing for it. */
@NullMarked
package dev.weir.internal.watch;

import org.jspecify.annotations.NullMarked;
