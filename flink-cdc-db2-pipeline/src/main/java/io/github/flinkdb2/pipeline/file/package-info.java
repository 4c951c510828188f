/** The source of files of change events, as tools save a topic. */
@NullMarked
package io.github.flinkdb2.pipeline.file;

import org.jspecify.annotations.NullMarked;
