/** Reads events from a Kafka topic, and writes a query's rows to one, exactly once. */
@NullMarked
package dev.weir.kafka;

import org.jspecify.annotations.NullMarked;
