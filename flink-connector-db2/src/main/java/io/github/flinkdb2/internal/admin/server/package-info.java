// SPDX-License-Identifier: Apache-2.0
/** Proves on scratch tables that a server does what the sink relies on. */
@NullMarked
package io.github.flinkdb2.internal.admin.server;

import org.jspecify.annotations.NullMarked;
