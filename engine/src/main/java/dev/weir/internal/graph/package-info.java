/** A query as a graph of operators: records in, rows out. From here down there is no thread, clock, file or lock. */
@NullMarked
package dev.weir.internal.graph;

import org.jspecify.annotations.NullMarked;
