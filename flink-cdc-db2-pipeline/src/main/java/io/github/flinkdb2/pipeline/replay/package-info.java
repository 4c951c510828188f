/** Sends dead letters through the sink again. */
@NullMarked
package io.github.flinkdb2.pipeline.replay;

import org.jspecify.annotations.NullMarked;
