/** Reads Debezium's records from Kafka, as JSON or as Avro. */
@NullMarked
package io.github.flinkdb2.kafka;

import org.jspecify.annotations.NullMarked;
