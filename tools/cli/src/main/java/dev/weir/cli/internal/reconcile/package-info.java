/** Where a live result differs from a batch run. */
@NullMarked
package dev.weir.cli.internal.reconcile;

import org.jspecify.annotations.NullMarked;
