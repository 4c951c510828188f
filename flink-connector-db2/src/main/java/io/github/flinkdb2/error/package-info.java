/** The sink's exceptions, and what Db2's errors mean for it. */
@NullMarked
package io.github.flinkdb2.error;

import org.jspecify.annotations.NullMarked;
