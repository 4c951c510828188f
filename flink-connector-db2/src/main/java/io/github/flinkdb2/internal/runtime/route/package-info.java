/** Decodes the input, and finds each change's Db2 table, key and writer. */
@NullMarked
package io.github.flinkdb2.internal.runtime.route;

import org.jspecify.annotations.NullMarked;
