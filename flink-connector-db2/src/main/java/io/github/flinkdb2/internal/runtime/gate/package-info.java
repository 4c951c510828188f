/** Holds back changes to locked rows, so that a writer never waits for its own locks. */
@NullMarked
package io.github.flinkdb2.internal.runtime.gate;

import org.jspecify.annotations.NullMarked;
