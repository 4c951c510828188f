/** What travels from the route stage through the shuffle and the gate to a writer. */
@NullMarked
package io.github.flinkdb2.message;

import org.jspecify.annotations.NullMarked;
