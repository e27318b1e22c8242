/** Running a query: its options, plan, inputs, outputs and summary. */
@NullMarked
package dev.weir.cli.internal.run;

import org.jspecify.annotations.NullMarked;
