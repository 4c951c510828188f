// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.examples;

import static org.apache.flink.util.Preconditions.checkArgument;

/** The database that an example writes to. */
final class Login {
    final String url;
    final String username;
    final String password = System.getenv().getOrDefault("DB2_PASSWORD", "none");

    Login(String[] args) {
        checkArgument(
                args.length >= 2,
                "Give a JDBC URL and a user, and set DB2_PASSWORD. To try it without Db2:"
                        + " jdbc:db2-embedded:target/db me");
        this.url = args[0];
        this.username = args[1];
    }
}
