/** Seeded sample data. */
@NullMarked
package dev.weir.cli.internal.generate;

import org.jspecify.annotations.NullMarked;
