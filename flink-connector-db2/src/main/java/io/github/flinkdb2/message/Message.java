// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.message;

import org.apache.flink.annotation.Internal;

/** A {@link Row}, or an {@link Announcement} or {@link Signal} that keeps its place among rows. */
@Internal
public interface Message {}
