/** The exceptions by which any part of the engine says, in words fit for a user, why it cannot go on. */
@NullMarked
package dev.weir.internal.failure;

import org.jspecify.annotations.NullMarked;
