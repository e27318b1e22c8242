/** OVER: functions that run along the rows of a partition, and rankings of whole partitions. */
@NullMarked
package dev.weir.internal.operator.over;

import org.jspecify.annotations.NullMarked;
