/** What the sync job needs from a source of any type. */
@NullMarked
package io.github.flinkdb2.pipeline.source;

import org.jspecify.annotations.NullMarked;
