/** Whole programs that use Weir as a gateway would. */
@NullMarked
package dev.weir.examples;

import org.jspecify.annotations.NullMarked;
