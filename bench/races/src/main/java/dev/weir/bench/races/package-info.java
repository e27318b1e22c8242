/** Tests for jcstress, which runs two calls against each other very many times, in every way that the JVM can compile them. */
@NullMarked
package dev.weir.bench.races;

import org.jspecify.annotations.NullMarked;
