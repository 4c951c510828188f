// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.decode.debezium;

import io.github.flinkdb2.internal.field.FieldType;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One field of an event's schema block, as Kafka Connect's JSON converter writes it. */
final class FieldSchema {
    String field = "";
    String type = "";
    @Nullable String logicalName;
    boolean optional = true;
    @Nullable Object defaultValue;
    Map<String, String> parameters = Map.of();
    List<FieldSchema> fields = List.of();
    @Nullable FieldSchema items;

    /** The type, where a format has no Connect schema to derive it from. */
    @Nullable FieldType resolved;

    @Nullable FieldSchema child(String name) {
        return fields.stream().filter(child -> child.field.equals(name)).findFirst().orElse(null);
    }
}
