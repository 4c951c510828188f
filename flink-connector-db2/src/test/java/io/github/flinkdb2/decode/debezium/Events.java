// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.decode.debezium;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Builds events for the table db.t. Single quotes stand for double ones. */
final class Events {
    static final String SOURCE = "'source':{'db':'db','table':'t'}";

    private Events() {}

    static String json(String text) {
        return text.replace('\'', '"');
    }

    static byte[] bytes(String text) {
        return text == null ? null : json(text).getBytes(StandardCharsets.UTF_8);
    }

    static String event(String op, String before, String after) {
        return json(
                "{'before':" + before + ",'after':" + after + "," + SOURCE + ",'op':'" + op + "'}");
    }

    static String insert(String row) {
        return event("c", "null", row);
    }

    static String schema(String fields) {
        return json(
                "{'type':'struct','fields':[{'type':'struct','fields':["
                        + fields
                        + "],'field':'after'}]}");
    }

    static String withSchema(String fields, String payload) {
        return json("{'schema':" + schema(fields) + ",'payload':" + payload + "}");
    }

    /** An insert of one column, c, whose schema has these attributes. */
    static String described(String attributes, String value) {
        return withSchema("{'field':'c'," + attributes + "}", insert("{'c':" + value + "}"));
    }

    static List<String> capture(String name) throws IOException {
        return Files.readAllLines(Path.of("../examples/shop", name + ".jsonl"));
    }

    /** A builder with options given as "key=value key=value", or null. */
    static DebeziumJsonBuilder builder(String options) {
        DebeziumJsonBuilder builder = DebeziumJson.builder();
        for (String option : options == null ? new String[0] : options.split(" ")) {
            builder.setOptions(Map.of(option.split("=")[0], option.split("=")[1]));
        }
        return builder;
    }
}
