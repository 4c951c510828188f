// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.testkit.internal.jdbc;

import java.sql.Connection;

/** The methods of {@link java.sql.DatabaseMetaData} whose answers differ from H2's. */
final class MetaDataHandle {

    private final ConnectionHandle connection;

    MetaDataHandle(ConnectionHandle connection) {
        this.connection = connection;
    }

    public String getDatabaseProductName() {
        return "DB2/STAND-IN";
    }

    public String getDatabaseProductVersion() {
        return "embedded stand-in on H2";
    }

    public String getURL() {
        return connection.link.database.storage.location.url();
    }

    public String getUserName() {
        return connection.link.user;
    }

    public Connection getConnection() {
        return connection.proxy;
    }
}
