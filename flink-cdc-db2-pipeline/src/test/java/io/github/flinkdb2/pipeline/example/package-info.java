/** Jobs that the docs show. */
@NullMarked
package io.github.flinkdb2.pipeline.example;

import org.jspecify.annotations.NullMarked;
