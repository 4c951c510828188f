/** Values as a Db2 column takes them: converted, checked and bound. */
@NullMarked
package io.github.flinkdb2.value;

import org.jspecify.annotations.NullMarked;
