/** The payload of a journal record, which is also what a ring slot holds. */
@NullMarked
package dev.weir.internal.record;

import org.jspecify.annotations.NullMarked;
