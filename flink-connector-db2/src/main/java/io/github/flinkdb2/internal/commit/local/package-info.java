/** At-least-once delivery, with one ordinary transaction for each flush. */
@NullMarked
package io.github.flinkdb2.internal.commit.local;

import org.jspecify.annotations.NullMarked;
