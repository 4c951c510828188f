/** The JDBC and XA objects that clients of the embedded test database hold. */
@NullMarked
package io.github.flinkdb2.testkit.internal.jdbc;

import org.jspecify.annotations.NullMarked;
