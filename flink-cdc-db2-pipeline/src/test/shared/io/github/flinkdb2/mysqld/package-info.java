// SPDX-License-Identifier: Apache-2.0
/** Starts MySQL for the tests and for the benchmark, which both compile this source. */
@NullMarked
package io.github.flinkdb2.mysqld;

import org.jspecify.annotations.NullMarked;
