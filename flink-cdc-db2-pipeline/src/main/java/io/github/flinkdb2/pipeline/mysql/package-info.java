/**
 * The MySQL source. Flink CDC splits tables into chunks, assigns them and reads the binlog. This
 * package reads the chunks, and turns the rows of chunks and binlog into the sink's changes.
 */
@NullMarked
package io.github.flinkdb2.pipeline.mysql;

import org.jspecify.annotations.NullMarked;
