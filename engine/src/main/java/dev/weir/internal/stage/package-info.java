/**
 * What Weir's own tools must know of a query's plan: the stages that can each be split by key, for a host that runs many
 * engines, and the streams whose order of arrival matters.
 */
@NullMarked
package dev.weir.internal.stage;

import org.jspecify.annotations.NullMarked;
