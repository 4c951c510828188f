/** Exactly-once delivery through XA, which calls each writer's transaction a branch. */
@NullMarked
package io.github.flinkdb2.internal.commit.xa;

import org.jspecify.annotations.NullMarked;
