/** A live panel, Prometheus metrics and a health check for a running engine. Start at {@link dev.weir.panel.Panel}. */
@NullMarked
package dev.weir.panel;

import org.jspecify.annotations.NullMarked;
