/** Assigns events to windows, and closes, revises and drops them. */
@NullMarked
package dev.weir.internal.window;

import org.jspecify.annotations.NullMarked;
