/** The operators, and the batches that travel between them. Not API. */
@NullMarked
package dev.weir.flink.internal;

import org.jspecify.annotations.NullMarked;
