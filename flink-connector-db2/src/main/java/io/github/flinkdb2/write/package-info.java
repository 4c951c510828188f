/** Buffers rows, folds them, and writes them to Db2 in batches on a thread of their own. */
@NullMarked
package io.github.flinkdb2.write;

import org.jspecify.annotations.NullMarked;
