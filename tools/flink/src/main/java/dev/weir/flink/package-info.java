/** Runs a query on Apache Flink. Start at {@link dev.weir.flink.FlinkQuery}. */
@NullMarked
package dev.weir.flink;

import org.jspecify.annotations.NullMarked;
