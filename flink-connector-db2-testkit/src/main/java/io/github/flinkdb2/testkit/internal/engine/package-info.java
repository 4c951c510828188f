/** Runs statements as a Db2 server would, with its transactions and locks. */
@NullMarked
package io.github.flinkdb2.testkit.internal.engine;

import org.jspecify.annotations.NullMarked;
