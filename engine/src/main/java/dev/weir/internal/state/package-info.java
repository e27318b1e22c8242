/** Primitive containers for the state of a query, and its snapshot encoding. */
@NullMarked
package dev.weir.internal.state;

import org.jspecify.annotations.NullMarked;
