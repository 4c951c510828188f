/** Commits what completed checkpoints hold. */
@NullMarked
package io.github.flinkdb2.internal.runtime.commit;

import org.jspecify.annotations.NullMarked;
