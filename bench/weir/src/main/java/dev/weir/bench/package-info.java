/** Weir's whole-path benchmarks, and their controls. */
@NullMarked
package dev.weir.bench;

import org.jspecify.annotations.NullMarked;
