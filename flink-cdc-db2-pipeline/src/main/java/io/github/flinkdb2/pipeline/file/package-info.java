/** The source of Debezium JSON files. */
@NullMarked
package io.github.flinkdb2.pipeline.file;

import org.jspecify.annotations.NullMarked;
