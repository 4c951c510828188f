/** Decides which Db2 table a source table goes to, and creates and alters that table. */
@NullMarked
package io.github.flinkdb2.internal.schema;

import org.jspecify.annotations.NullMarked;
