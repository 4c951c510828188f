/** The sink's options, as read and checked. */
@NullMarked
package io.github.flinkdb2.internal.config;

import org.jspecify.annotations.NullMarked;
