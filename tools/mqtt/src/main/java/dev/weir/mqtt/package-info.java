/** Reads events from an MQTT broker. */
@NullMarked
package dev.weir.mqtt;

import org.jspecify.annotations.NullMarked;
