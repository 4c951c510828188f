/** What the operators share. A change passes route, shuffle, gate, write and commit. */
@NullMarked
package io.github.flinkdb2.internal.runtime;

import org.jspecify.annotations.NullMarked;
