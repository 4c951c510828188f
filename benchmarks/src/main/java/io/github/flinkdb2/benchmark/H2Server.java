// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.benchmark;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.sql.DriverManager;
import java.sql.SQLException;
import org.h2.tools.Server;

/**
 * The server side of the embedded test database, run as a {@link ServerProcess}. Each line of input
 * asks it to collect its garbage.
 */
final class H2Server {
    /**
     * The data is in memory, since a durable commit costs H2 far more than a database with a log.
     */
    static final String DATABASE = "mem:benchmark";

    private H2Server() {}

    public static void main(String[] arguments) throws IOException, SQLException {
        DriverManager.getConnection("jdbc:h2:" + DATABASE + ";MODE=DB2;DB_CLOSE_DELAY=-1", "sa", "")
                .close();
        System.out.println(Server.createTcpServer("-tcpPort", "0", "-tcpDaemon").start().getPort());
        BufferedReader requests =
                new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        while (requests.readLine() != null) {
            System.gc();
            System.out.println("collected");
        }
    }
}
