// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.runtime.route;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.flinkdb2.internal.model.StoredFormats;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class RouteStateSerializerTest {
    private final RouteStateSerializer serializer = new RouteStateSerializer();

    private static RouteState sample() {
        RouteState state = new RouteState("run");
        state.lastShapes.put("shop.orders", StoredFormats.TABLE);
        return state;
    }

    @Test
    void readsVersion1() throws IOException {
        assertThat(serializer.deserialize(1, StoredFormats.fixture("route-state-v1.bin")))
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
