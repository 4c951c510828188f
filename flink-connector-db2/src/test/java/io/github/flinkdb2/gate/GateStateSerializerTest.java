// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.gate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.flinkdb2.change.Change;
import io.github.flinkdb2.message.Row;
import io.github.flinkdb2.message.Shape;
import io.github.flinkdb2.message.StoredFormats;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class GateStateSerializerTest {
    private final GateStateSerializer serializer = new GateStateSerializer();

    private static GateState sample() {
        Shape table = StoredFormats.TABLE;
        Shape statement = StoredFormats.STATEMENT;
        List<Row> rows = new ArrayList<>();
        for (Row.Op op :
                List.of(
                        Row.Op.UPSERT,
                        Row.Op.INSERT,
                        Row.Op.DELETE,
                        Row.Op.SOFT_DELETE,
                        Row.Op.TRUNCATE)) {
            Object[] values = {7L, null, Change.ABSENT};
            rows.add(new Row(table.id(), table.hash(values), op, values, "events.jsonl:3", "{}"));
        }
        rows.add(
                new Row(statement.id(), 0, Row.Op.EXECUTE, StoredFormats.everyValue(), null, null));
        return new GateState(
                StoredFormats.ATTEMPT, Map.of(table.id(), table, statement.id(), statement), rows);
    }

    @Test
    void readsVersion1() throws IOException {
        assertThat(serializer.deserialize(1, StoredFormats.fixture("gate-state-v1.bin")))
                .usingRecursiveComparison()
                .isEqualTo(sample());
    }

    @Test
    void writesTheBytesOfItsVersion() throws IOException {
        assertThat(serializer.serialize(sample()))
                .isEqualTo(
                        StoredFormats.fixture("gate-state-v" + serializer.getVersion() + ".bin"));
    }

    @Test
    void refusesALaterVersion() {
        assertThatThrownBy(() -> serializer.deserialize(99, new byte[0]))
                .hasMessageContaining("format version 99");
    }
}
