/** Connects to Db2, reads its catalog, and converts, binds and reads values. */
@NullMarked
package io.github.flinkdb2.internal.jdbc;

import org.jspecify.annotations.NullMarked;
