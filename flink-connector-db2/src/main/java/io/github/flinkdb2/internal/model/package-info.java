/** The shapes, rows and other messages that travel from the route stage to a writer. */
@NullMarked
package io.github.flinkdb2.internal.model;

import org.jspecify.annotations.NullMarked;
