// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.message;

import org.apache.flink.annotation.Internal;

/** A {@link Row}, or news for the writer that keeps its place among the rows. */
@Internal
public interface Message {}
