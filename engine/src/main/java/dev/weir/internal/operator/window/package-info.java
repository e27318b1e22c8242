/** The operator that assigns events to windows, and closes, revises and drops them. */
@NullMarked
package dev.weir.internal.operator.window;

import org.jspecify.annotations.NullMarked;
