/** At-least-once delivery, in which each flush is committed at once. */
@NullMarked
package io.github.flinkdb2.internal.commit.local;

import org.jspecify.annotations.NullMarked;
