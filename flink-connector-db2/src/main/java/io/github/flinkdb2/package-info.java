/**
 * The sink and its builder. A change goes through the packages decode, route, shuffle, gate, write
 * and xa, in that order.
 */
@NullMarked
package io.github.flinkdb2;

import org.jspecify.annotations.NullMarked;
