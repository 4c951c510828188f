/** Servers and helpers that the sync job's tests share. */
@NullMarked
package io.github.flinkdb2.pipeline.testing;

import org.jspecify.annotations.NullMarked;
