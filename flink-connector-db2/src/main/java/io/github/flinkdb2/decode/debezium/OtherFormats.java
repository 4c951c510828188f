// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.decode.debezium;

import io.github.flinkdb2.error.BadInputException;
import io.github.flinkdb2.internal.field.NestedJson;
import org.jspecify.annotations.Nullable;

/** Names the formats that are not read, so that none is mistaken for one that is. */
final class OtherFormats {
    private OtherFormats() {}

    /** A schema registry's wire format starts with a zero byte, and then a schema's id. */
    static void refuseBinary(JsonInput input) {
        if (input.length() > 4 && input.unitAt(0) == 0 && input.unitAt(1) == 0) {
            throw new BadInputException(
                    "The event is in a schema registry's wire format, and was not read as Avro. If"
                        + " it is Avro, set format to debezium-avro-confluent, with the registry"
                        + " that has its schema. Protobuf is not supported.");
        }
    }

    static BadInputException mongoDb() {
        return new BadInputException(
                "The event has documents in the place of rows, as those of Debezium's MongoDB"
                        + " connector do. They are not supported. Give the events of a relational"
                        + " connector.");
    }

    /** Throws unless the event is a change in Debezium's envelope. */
    static void refuse(DebeziumEvent event) {
        if (event.fromMongoDb) {
            throw mongoDb();
        } else if (event.op == null) {
            throw new BadInputException(
                    "The event has no \"op\", so it is not a Debezium change event. For rows after"
                            + " the ExtractNewRecordState transform, set format to"
                            + " debezium-json-flattened. For Canal, set it to canal-json.");
        } else if (isAvroUnion(event.after) || isAvroUnion(event.before)) {
            throw new BadInputException(
                    "The event is Avro that was printed as JSON, which has lost its types. Read the"
                        + " topic with format debezium-avro-confluent, or save it as Avro files or"
                        + " in base64.");
        }
    }

    /** Avro's JSON wraps a nullable row in the name of its type. */
    private static boolean isAvroUnion(@Nullable RawRow row) {
        return row != null
                && row.size() == 1
                && row.value(0) instanceof NestedJson
                && (row.name(0).endsWith(".Value") || row.name(0).equals("Value"));
    }
}
