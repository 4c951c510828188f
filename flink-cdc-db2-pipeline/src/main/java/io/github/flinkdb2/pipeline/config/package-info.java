/** Reads a pipeline file, keeping the line of each setting for error messages. */
@NullMarked
package io.github.flinkdb2.pipeline.config;

import org.jspecify.annotations.NullMarked;
