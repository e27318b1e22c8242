/** Sinks that write rows and rejects as text. Start at {@link dev.weir.formats.write.Writers}. */
@NullMarked
package dev.weir.formats.write;

import org.jspecify.annotations.NullMarked;
