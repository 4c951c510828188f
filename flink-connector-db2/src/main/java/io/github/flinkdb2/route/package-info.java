/** Decodes the input, and finds each change's Db2 table, key and writer. */
@NullMarked
package io.github.flinkdb2.route;

import org.jspecify.annotations.NullMarked;
