/** What a stream and its queries are to compute, as plain data. */
@NullMarked
package dev.weir.internal.plan;

import org.jspecify.annotations.NullMarked;
