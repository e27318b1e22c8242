/** The live panel: the --ui option, and the demo. */
@NullMarked
package dev.weir.cli.internal.ui;

import org.jspecify.annotations.NullMarked;
