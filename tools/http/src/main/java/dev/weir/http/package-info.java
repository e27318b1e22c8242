/** Takes events from telemetry agents over HTTP, and posts rows. */
@NullMarked
package dev.weir.http;

import org.jspecify.annotations.NullMarked;
