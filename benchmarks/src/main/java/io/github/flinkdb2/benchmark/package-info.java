/** The benchmark that bin/benchmark runs. docs/performance.md describes its method. */
@NullMarked
package io.github.flinkdb2.benchmark;

import org.jspecify.annotations.NullMarked;
