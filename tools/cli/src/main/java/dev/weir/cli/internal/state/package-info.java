/** The commands that look into a state directory. */
@NullMarked
package dev.weir.cli.internal.state;

import org.jspecify.annotations.NullMarked;
