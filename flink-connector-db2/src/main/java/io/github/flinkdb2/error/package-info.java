/** The sink's exceptions. */
@NullMarked
package io.github.flinkdb2.error;

import org.jspecify.annotations.NullMarked;
