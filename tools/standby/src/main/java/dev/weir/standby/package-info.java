/** The link between a primary and its standby, over Aeron. */
@NullMarked
package dev.weir.standby;

import org.jspecify.annotations.NullMarked;
