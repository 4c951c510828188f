/** Every option of the sink, declared once for all entry points. */
@NullMarked
package io.github.flinkdb2.options;

import org.jspecify.annotations.NullMarked;
