/** Turns the text of a column into numbers, times and the like, and learns how it is written. */
@NullMarked
package dev.weir.formats.internal.value;

import org.jspecify.annotations.NullMarked;
