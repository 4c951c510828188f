/** What the decoders share. */
@NullMarked
package io.github.flinkdb2.decode;

import org.jspecify.annotations.NullMarked;
