/** Flink's own rows as changes. */
@NullMarked
package io.github.flinkdb2.decode.row;

import org.jspecify.annotations.NullMarked;
