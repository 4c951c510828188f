// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.driver;

import java.io.IOException;
import java.nio.file.Path;
import javax.net.ServerSocketFactory;

/** Derby behind its relay, for other processes. It prints its URL, and ends when its input does. */
public final class DerbyServer {

    private DerbyServer() {}

    /** The argument is an empty folder for the database. */
    public static void main(String[] arguments) throws IOException {
        DerbyProcess derby = new DerbyProcess(Path.of(arguments[0]));
        derby.start();
        try (Relay relay =
                new Relay(ServerSocketFactory.getDefault(), derby::port, DerbyDialect::translate)) {
            System.out.println(relay.url());
            System.in.readAllBytes();
        } finally {
            derby.kill();
        }
    }
}
