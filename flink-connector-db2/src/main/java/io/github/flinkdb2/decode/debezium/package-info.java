/** Decoders for Debezium's JSON events. */
@NullMarked
package io.github.flinkdb2.decode.debezium;

import org.jspecify.annotations.NullMarked;
