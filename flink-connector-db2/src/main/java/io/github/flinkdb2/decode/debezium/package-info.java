/** Debezium's JSON events, and the meaning of Debezium's and Kafka Connect's types. */
@NullMarked
package io.github.flinkdb2.decode.debezium;

import org.jspecify.annotations.NullMarked;
