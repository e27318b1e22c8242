/** The bytes of files and pipes, unpacked and in UTF-8, without ever waiting. */
@NullMarked
package dev.weir.formats.internal.bytes;

import org.jspecify.annotations.NullMarked;
