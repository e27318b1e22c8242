/** Parquet files as an output and as an input. */
@NullMarked
package dev.weir.parquet;

import org.jspecify.annotations.NullMarked;
