/** The stateless operators, which compute expressions and narrow a batch down. */
@NullMarked
package dev.weir.internal.operator.filter;

import org.jspecify.annotations.NullMarked;
