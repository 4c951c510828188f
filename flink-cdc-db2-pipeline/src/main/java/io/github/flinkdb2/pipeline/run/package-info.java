/** Runs a job on a Flink inside this process, and watches it. */
@NullMarked
package io.github.flinkdb2.pipeline.run;

import org.jspecify.annotations.NullMarked;
