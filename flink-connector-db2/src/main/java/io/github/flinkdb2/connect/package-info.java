/** Connections to Db2, from a URL or from the user's own data source. */
@NullMarked
package io.github.flinkdb2.connect;

import org.jspecify.annotations.NullMarked;
