/**
 * An embedded stand-in for Db2, with fault injection. Start at {@link
 * io.github.flinkdb2.testkit.EmbeddedDb2}.
 */
@NullMarked
package io.github.flinkdb2.testkit;

import org.jspecify.annotations.NullMarked;
