// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.support;

/** An event that one subtask of a parallel input reads, as if from a partition of its own. */
public record ViaReader(int reader, Object event) {}
