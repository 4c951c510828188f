/** Decoders for Flink's {@code Row} and {@code RowData}. */
@NullMarked
package io.github.flinkdb2.decode.row;

import org.jspecify.annotations.NullMarked;
