/** Keeps track of what each sink has had, and of when it flushes and commits. */
@NullMarked
package dev.weir.internal.delivery;

import org.jspecify.annotations.NullMarked;
