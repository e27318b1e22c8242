/** The rows that a step keeps until a watermark lets them go, and what that does to the watermarks after it. */
@NullMarked
package dev.weir.internal.operator.held;

import org.jspecify.annotations.NullMarked;
