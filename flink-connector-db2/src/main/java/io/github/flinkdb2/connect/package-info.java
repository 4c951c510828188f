/** An internal extension point. It stays here because service files name its package. */
@NullMarked
package io.github.flinkdb2.connect;

import org.jspecify.annotations.NullMarked;
