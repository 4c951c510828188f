// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.schema;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.flinkdb2.internal.model.StoredFormats;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

class SourceHistorySerializerTest {
    private final SourceHistorySerializer serializer = new SourceHistorySerializer();

    private static List<SourceHistory> sample() {
        SourceHistory history = new SourceHistory();
        history.insert(new SourceHistory.Version(StoredFormats.TABLE, StoredFormats.SIGHTING));
        history.changes = StoredFormats.TABLE.changes();
        return List.of(history);
    }

    @Test
    void readsVersion1() throws IOException {
        assertThat(serializer.deserialize(1, StoredFormats.fixture("schema-history-v1.bin")))
                .usingRecursiveComparison()
                .isEqualTo(sample());
    }

    @Test
    void writesTheBytesOfItsVersion() throws IOException {
        assertThat(serializer.serialize(sample()))
                .isEqualTo(
                        StoredFormats.fixture(
                                "schema-history-v" + serializer.getVersion() + ".bin"));
    }

    @Test
    void refusesALaterVersion() {
        assertThatThrownBy(() -> serializer.deserialize(99, new byte[0]))
                .hasMessageContaining("format version 99");
    }
}
