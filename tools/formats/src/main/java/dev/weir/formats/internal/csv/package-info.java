/** CSV. */
@NullMarked
package dev.weir.formats.internal.csv;

import org.jspecify.annotations.NullMarked;
