/** Reads files, directories and pipes into an engine's sources. Start at {@link dev.weir.formats.read.Inputs}. */
@NullMarked
package dev.weir.formats.read;

import org.jspecify.annotations.NullMarked;
