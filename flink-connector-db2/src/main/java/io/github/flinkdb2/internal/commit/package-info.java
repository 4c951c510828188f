/** What a writer and a committer need from a commit protocol. */
@NullMarked
package io.github.flinkdb2.internal.commit;

import org.jspecify.annotations.NullMarked;
