/** InfluxDB's line protocol. */
@NullMarked
package dev.weir.formats.internal.influx;

import org.jspecify.annotations.NullMarked;
