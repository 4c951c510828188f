/**
 * Holds back changes whose rows a prepared branch still locks, so that a writer never waits for
 * itself.
 */
@NullMarked
package io.github.flinkdb2.gate;

import org.jspecify.annotations.NullMarked;
