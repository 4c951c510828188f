// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.benchmark;

import java.io.Serializable;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;

/** How to reach a database. */
record Login(String url, String username, String password) implements Serializable {
    Connection connect() throws SQLException {
        return DriverManager.getConnection(url, username, password);
    }

    /** The URL may hold a password too. */
    @Override
    public String toString() {
        return username;
    }
}
