/** Buffers and deduplicates rows, and writes them to Db2 in batches. */
@NullMarked
package io.github.flinkdb2.internal.runtime.write;

import org.jspecify.annotations.NullMarked;
