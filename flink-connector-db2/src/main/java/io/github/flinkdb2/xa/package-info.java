/** XA branches: their ids, their commit, and their recovery after a failure. */
@NullMarked
package io.github.flinkdb2.xa;

import org.jspecify.annotations.NullMarked;
