// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.benchmark;

import java.io.Serializable;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;

/** The URL and credentials of a database. */
record DatabaseLogin(String url, String username, String password) implements Serializable {
    Connection connect() throws SQLException {
        return DriverManager.getConnection(url, username, password);
    }

    /** Leaves out the URL, since that can hold a password too. */
    @Override
    public String toString() {
        return username;
    }
}
