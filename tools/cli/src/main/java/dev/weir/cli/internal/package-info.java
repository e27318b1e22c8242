/** What every command shares: the standard streams, errors and the spelling of values. */
@NullMarked
package dev.weir.cli.internal;

import org.jspecify.annotations.NullMarked;
