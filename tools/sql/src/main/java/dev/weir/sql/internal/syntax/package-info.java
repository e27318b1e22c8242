/**
 * Reads SQL into a tree, and gives it no meaning. Start at {@link dev.weir.sql.internal.syntax.Script}.
 *
 * <p>A node's {@code at} is the offset in the text of the token that an error about the node should point at.
 */
@NullMarked
package dev.weir.sql.internal.syntax;

import org.jspecify.annotations.NullMarked;
