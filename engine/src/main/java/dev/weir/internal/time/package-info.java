/** The sources of a stream, its watermark, and where that stands at each event of a batch. */
@NullMarked
package dev.weir.internal.time;

import org.jspecify.annotations.NullMarked;
