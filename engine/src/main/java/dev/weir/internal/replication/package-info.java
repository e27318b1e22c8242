/** Keeps a copy of a state directory on another machine. It has no thread of its own, and the transport is given to it. */
@NullMarked
package dev.weir.internal.replication;

import org.jspecify.annotations.NullMarked;
