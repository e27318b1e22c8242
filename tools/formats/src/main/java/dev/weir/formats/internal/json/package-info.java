/** JSON. */
@NullMarked
package dev.weir.formats.internal.json;

import org.jspecify.annotations.NullMarked;
