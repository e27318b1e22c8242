/** The only code that names a connector's classes. It has a class loader of its own, so it sees only what is public. */
@NullMarked
package dev.weir.cli.internal.connectors;

import org.jspecify.annotations.NullMarked;
