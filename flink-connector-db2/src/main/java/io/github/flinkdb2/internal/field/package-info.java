/** The types of the sources, and the conversion of their values, for every format. */
@NullMarked
package io.github.flinkdb2.internal.field;

import org.jspecify.annotations.NullMarked;
