/** Adapts Flink CDC's events and operators to the sink. See docs/flink-cdc.md. */
@NullMarked
package io.github.flinkdb2.cdc;

import org.jspecify.annotations.NullMarked;
