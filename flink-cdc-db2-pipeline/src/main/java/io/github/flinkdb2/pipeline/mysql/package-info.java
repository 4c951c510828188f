/**
 * The MySQL source. Flink CDC cuts tables into chunks, hands them out and reads the binlog. This
 * package reads the chunks, and turns rows from both into the sink's changes.
 */
@NullMarked
package io.github.flinkdb2.pipeline.mysql;

import org.jspecify.annotations.NullMarked;
