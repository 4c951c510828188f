/** Every SQL text, type spelling, limit and error code of Db2. It needs no connection. */
@NullMarked
package io.github.flinkdb2.internal.sql;

import org.jspecify.annotations.NullMarked;
