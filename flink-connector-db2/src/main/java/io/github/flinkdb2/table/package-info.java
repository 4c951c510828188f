/** The Flink SQL connector {@code 'db2'}, which delegates to the sink's builder. */
@NullMarked
package io.github.flinkdb2.table;

import org.jspecify.annotations.NullMarked;
