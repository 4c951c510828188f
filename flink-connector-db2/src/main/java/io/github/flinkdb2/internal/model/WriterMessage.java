// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.model;

import org.apache.flink.annotation.Internal;

/** A {@link RoutedRow}, or a control message that must keep its place among the rows. */
@Internal
public interface WriterMessage {}
