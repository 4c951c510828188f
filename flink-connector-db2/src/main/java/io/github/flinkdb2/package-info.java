/** The sink and its builder. */
@NullMarked
package io.github.flinkdb2;

import org.jspecify.annotations.NullMarked;
