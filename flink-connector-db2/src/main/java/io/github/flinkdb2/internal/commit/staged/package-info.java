/** Exactly-once without XA: flushes wait in a staging table until their checkpoint completes. */
@NullMarked
package io.github.flinkdb2.internal.commit.staged;

import org.jspecify.annotations.NullMarked;
