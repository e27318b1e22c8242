/** What a state directory is made for: its stream, its queries and their ids. */
@NullMarked
package dev.weir.internal.catalog;

import org.jspecify.annotations.NullMarked;
