/** The H2 database, and the definitions, limits and catalog views of its tables. */
@NullMarked
package io.github.flinkdb2.testkit.internal.storage;

import org.jspecify.annotations.NullMarked;
