/** The way into the parts of the API's classes that users do not see. */
@NullMarked
package dev.weir.internal.access;

import org.jspecify.annotations.NullMarked;
