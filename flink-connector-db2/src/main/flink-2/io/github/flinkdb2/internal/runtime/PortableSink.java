// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.runtime;

import org.apache.flink.annotation.Internal;
import org.apache.flink.api.connector.sink2.Sink;

/** Hides how the Sink interface differs between Flink lines. Flink 2 needs nothing more. */
@Internal
public interface PortableSink<T> extends Sink<T> {}
