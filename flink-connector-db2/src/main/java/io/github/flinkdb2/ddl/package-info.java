/** Creates and alters tables so that they fit the rows to come. */
@NullMarked
package io.github.flinkdb2.ddl;

import org.jspecify.annotations.NullMarked;
