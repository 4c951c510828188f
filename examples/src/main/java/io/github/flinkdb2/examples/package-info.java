/**
 * Short jobs that write to Db2. Each takes a JDBC URL and a user as its arguments, and the password
 * from DB2_PASSWORD.
 */
@NullMarked
package io.github.flinkdb2.examples;

import org.jspecify.annotations.NullMarked;
