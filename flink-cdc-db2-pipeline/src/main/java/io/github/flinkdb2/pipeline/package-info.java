/** The sync job: what a pipeline file describes, as a Flink job. */
@NullMarked
package io.github.flinkdb2.pipeline;

import org.jspecify.annotations.NullMarked;
