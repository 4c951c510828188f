/** Inspects a sink's database from outside a job, for command-line tools. */
@NullMarked
package io.github.flinkdb2.internal.admin;

import org.jspecify.annotations.NullMarked;
