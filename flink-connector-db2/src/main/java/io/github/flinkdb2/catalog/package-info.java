/** Tables as Db2 has them. */
@NullMarked
package io.github.flinkdb2.catalog;

import org.jspecify.annotations.NullMarked;
