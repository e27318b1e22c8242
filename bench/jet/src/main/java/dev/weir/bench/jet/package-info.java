/** The workloads on Hazelcast Jet. */
@NullMarked
package dev.weir.bench.jet;

import org.jspecify.annotations.NullMarked;
