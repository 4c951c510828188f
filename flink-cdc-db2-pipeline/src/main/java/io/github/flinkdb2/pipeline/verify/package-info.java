/** Compares the tables of a source database with those in Db2, by value. */
@NullMarked
package io.github.flinkdb2.pipeline.verify;

import org.jspecify.annotations.NullMarked;
