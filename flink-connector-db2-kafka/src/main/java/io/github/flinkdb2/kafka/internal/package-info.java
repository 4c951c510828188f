/** Turns Avro into the JSON that Kafka Connect would have written. */
@NullMarked
package io.github.flinkdb2.kafka.internal;

import org.jspecify.annotations.NullMarked;
