// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.runtime.route;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.flinkdb2.change.Change;
import io.github.flinkdb2.internal.model.RoutedRow;
import io.github.flinkdb2.internal.model.StoredFormats;
import io.github.flinkdb2.internal.model.TableShape;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class RouteStateSerializerTest {
    private final RouteStateSerializer serializer = new RouteStateSerializer();

    private static RouteState sample() {
        RouteState state = new RouteState("run");
        state.moveTo(1, 4);
        TableShape table = StoredFormats.TABLE;
        Object[] values = {7L, null, Change.ABSENT};
        state.halves.add(
                new FirstHalf(
                        new RoutedRow(
                                table.id(),
                                table.hash(values),
                                RoutedRow.Op.DELETE,
                                values,
                                "events.jsonl:3",
                                "{}"),
                        table));
        return state;
    }

    @Test
    void readsVersion1() throws IOException {
        RouteState expected = new RouteState("run");
        expected.lastShapes.add(StoredFormats.TABLE);

        assertThat(serializer.deserialize(1, StoredFormats.fixture("route-state-v1.bin")))
                .usingRecursiveComparison()
                .isEqualTo(expected);
    }

    @Test
    void readsVersion2() throws IOException {
        assertThat(serializer.deserialize(2, StoredFormats.fixture("route-state-v2.bin")))
                .usingRecursiveComparison()
                .isEqualTo(sample());
    }

    @Test
    void writesTheBytesOfItsVersion() throws IOException {
        assertThat(serializer.serialize(sample()))
                .isEqualTo(
                        StoredFormats.fixture("route-state-v" + serializer.getVersion() + ".bin"));
    }

    @Test
    void refusesALaterVersion() {
        assertThatThrownBy(() -> serializer.deserialize(99, new byte[0]))
                .hasMessageContaining("format version 99");
    }
}
