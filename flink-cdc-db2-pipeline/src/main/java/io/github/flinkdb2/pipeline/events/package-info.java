/** What the sources of events share: their formats, projections and dead letters. */
@NullMarked
package io.github.flinkdb2.pipeline.events;

import org.jspecify.annotations.NullMarked;
