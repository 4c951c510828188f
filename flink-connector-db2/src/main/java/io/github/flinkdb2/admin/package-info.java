/** Looks at a sink's database from outside of a job, for command-line tools. */
@NullMarked
package io.github.flinkdb2.admin;

import org.jspecify.annotations.NullMarked;
