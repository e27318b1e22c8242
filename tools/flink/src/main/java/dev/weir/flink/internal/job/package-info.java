/** The job that takes the SQL and options of {@code weir run}. Not API. */
@NullMarked
package dev.weir.flink.internal.job;

import org.jspecify.annotations.NullMarked;
