/** The db2-sync command line. */
@NullMarked
package io.github.flinkdb2.pipeline.cli;

import org.jspecify.annotations.NullMarked;
