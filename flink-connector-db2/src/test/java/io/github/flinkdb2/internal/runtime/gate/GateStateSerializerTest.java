// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.runtime.gate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.flinkdb2.change.Change;
import io.github.flinkdb2.internal.model.RoutedRow;
import io.github.flinkdb2.internal.model.RowShape;
import io.github.flinkdb2.internal.model.StoredFormats;
import io.github.flinkdb2.options.CommitProtocol;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GateStateSerializerTest {
    private final GateStateSerializer serializer = new GateStateSerializer();

    private static GateState sample() {
        RowShape table = StoredFormats.TABLE;
        RowShape statement = StoredFormats.STATEMENT;
        List<RoutedRow> rows = new ArrayList<>();
        for (RoutedRow.Op op :
                List.of(
                        RoutedRow.Op.UPSERT,
                        RoutedRow.Op.INSERT,
                        RoutedRow.Op.DELETE,
                        RoutedRow.Op.SOFT_DELETE,
                        RoutedRow.Op.TRUNCATE)) {
            Object[] values = {7L, null, Change.ABSENT};
            rows.add(
                    new RoutedRow(
                            table.id(), table.hash(values), op, values, "events.jsonl:3", "{}"));
        }
        rows.add(
                new RoutedRow(
                        statement.id(),
                        0,
                        RoutedRow.Op.EXECUTE,
                        StoredFormats.everyValue(),
                        null,
                        null));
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
    void spilledRowsKeepVersion1(@TempDir Path directory) throws IOException {
        byte[] fixture = StoredFormats.fixture("spilled-rows-v1.bin");
        ByteArrayOutputStream written = new ByteArrayOutputStream();
        try (SpilledRows spilled = new SpilledRows(directory)) {
            spilled.add(sample().rows, sample().shapes);
            spilled.copyTo(written);
        }
        List<RoutedRow> read = new ArrayList<>();
        SpilledRows.read(new ByteArrayInputStream(fixture), chunk -> read.addAll(chunk.rows));

        assertThat(written.toByteArray()).isEqualTo(fixture);
        assertThat(read).usingRecursiveComparison().isEqualTo(sample().rows);
    }

    @Test
    void updateHalvesKeepVersion1() throws IOException {
        byte[] fixture = StoredFormats.fixture("update-halves-v1.bin");
        HalfCopies.Stored halves = new HalfCopies.Stored(4, sample());

        assertThat(new HalfCopiesSerializer().serialize(halves)).isEqualTo(fixture);
        assertThat(new HalfCopiesSerializer().deserialize(1, fixture))
                .usingRecursiveComparison()
                .isEqualTo(halves);
    }

    @Test
    void theUndrainedProtocolKeepsVersion1() throws IOException {
        byte[] fixture = StoredFormats.fixture("undrained-protocol-v1.bin");
        UndrainedProtocol.Serializer protocols = new UndrainedProtocol.Serializer();
        UndrainedProtocol read = protocols.deserialize(1, fixture);

        assertThat(read)
                .extracting("protocol", "prefix", "markerTable")
                .containsExactly(CommitProtocol.STAGED, "shop", "APP.MARKS");
        assertThat(protocols.serialize(read)).isEqualTo(fixture);
    }

    @Test
    void refusesALaterVersion() {
        assertThatThrownBy(() -> serializer.deserialize(99, new byte[0]))
                .hasMessageContaining("format version 99");
    }
}
