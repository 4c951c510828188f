/** Flink SQL's {@code 'connector' = 'db2'}: an adapter over the sink's builder. */
@NullMarked
package io.github.flinkdb2.table;

import org.jspecify.annotations.NullMarked;
