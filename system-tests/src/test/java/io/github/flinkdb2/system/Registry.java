// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.system;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;

/** The one call of a schema registry that a reader needs, behind a login. */
final class Registry implements AutoCloseable {
    static final String LOGIN = "sync:registry-s3cret";

    private final List<Map<String, String>> schemas = new CopyOnWriteArrayList<>();
    private final HttpServer server =
            HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);

    Registry() throws IOException {
        server.createContext(
                "/",
                exchange -> {
                    String id = exchange.getRequestURI().getPath().replace("/schemas/ids/", "");
                    boolean known = id.matches("\\d+") && Integer.parseInt(id) < schemas.size();
                    byte[] answer =
                            new ObjectMapper()
                                    .writeValueAsBytes(
                                            known ? schemas.get(Integer.parseInt(id)) : Map.of());
                    String expected =
                            "Basic "
                                    + Base64.getEncoder()
                                            .encodeToString(LOGIN.getBytes(StandardCharsets.UTF_8));
                    exchange.sendResponseHeaders(
                            !expected.equals(exchange.getRequestHeaders().getFirst("Authorization"))
                                    ? 401
                                    : known ? 200 : 404,
                            answer.length);
                    exchange.getResponseBody().write(answer);
                    exchange.close();
                });
        server.start();
    }

    /** The lines for a pipeline file's source. */
    String settings() {
        return "  format: debezium-avro-confluent\n  debezium-avro-confluent.url: http://127.0.0.1:%s\n  debezium-avro-confluent.basic-auth.user-info: %s\n"
                .formatted(server.getAddress().getPort(), LOGIN);
    }

    /** Registers the schema, and puts its id before the value. */
    synchronized byte[] frame(String type, String schema, byte[] value) {
        Map<String, String> entry =
                type.equals("AVRO")
                        ? Map.of("schema", schema)
                        : Map.of("schema", schema, "schemaType", type);
        if (!schemas.contains(entry)) {
            schemas.add(entry);
        }
        return ByteBuffer.allocate(5 + value.length)
                .put((byte) 0)
                .putInt(schemas.indexOf(entry))
                .put(value)
                .array();
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
