// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.support;

/** The three ways in which the sink commits. */
public enum Delivery {
    AT_LEAST_ONCE,
    XA,
    STAGED
}
