/** What the Parquet and Delta sinks share. Not for users. */
@NullMarked
package dev.weir.parquet.internal;

import org.jspecify.annotations.NullMarked;
