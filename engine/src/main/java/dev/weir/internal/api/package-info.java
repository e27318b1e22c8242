/** The implementation of the API's interfaces: the builder, the running engine, and the views of rows. */
@NullMarked
package dev.weir.internal.api;

import org.jspecify.annotations.NullMarked;
