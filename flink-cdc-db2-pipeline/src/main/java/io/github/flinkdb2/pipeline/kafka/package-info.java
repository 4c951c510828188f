/** Kafka as a source. */
@NullMarked
package io.github.flinkdb2.pipeline.kafka;

import org.jspecify.annotations.NullMarked;
