/** An internal type. It stays here because the signature of Db2Sink names it. */
@NullMarked
package io.github.flinkdb2.xa;

import org.jspecify.annotations.NullMarked;
