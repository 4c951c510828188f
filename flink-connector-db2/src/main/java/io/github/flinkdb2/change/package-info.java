/** What every input is turned into: changes to the rows of source tables. */
@NullMarked
package io.github.flinkdb2.change;

import org.jspecify.annotations.NullMarked;
