/**
 * An embedded test database that imitates Db2, with fault injection. Start at {@link
 * io.github.flinkdb2.testkit.EmbeddedDb2}.
 */
@NullMarked
package io.github.flinkdb2.testkit;

import org.jspecify.annotations.NullMarked;
