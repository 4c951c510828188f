/** The network exchange that brings all changes of a key to one writer. */
@NullMarked
package io.github.flinkdb2.internal.runtime.shuffle;

import org.jspecify.annotations.NullMarked;
