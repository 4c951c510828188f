/** Parses Db2's SQL and data types, translates them for H2, and builds Db2's errors. */
@NullMarked
package io.github.flinkdb2.testkit.internal.sql;

import org.jspecify.annotations.NullMarked;
