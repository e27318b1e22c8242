/** Times and numbers as text. The tools use these too, so that a value is spelled alike wherever it is met. */
@NullMarked
package dev.weir.internal.codec;

import org.jspecify.annotations.NullMarked;
