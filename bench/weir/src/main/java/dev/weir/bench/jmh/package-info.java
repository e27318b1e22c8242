/** JMH benchmarks of the parts. */
@NullMarked
package dev.weir.bench.jmh;

import org.jspecify.annotations.NullMarked;
