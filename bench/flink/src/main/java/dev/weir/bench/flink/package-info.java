/** The workloads on Flink's built-in windows. */
@NullMarked
package dev.weir.bench.flink;

import org.jspecify.annotations.NullMarked;
