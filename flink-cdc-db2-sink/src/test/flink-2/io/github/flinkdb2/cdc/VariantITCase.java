// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.cdc;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.apache.flink.cdc.common.schema.Schema;
import org.apache.flink.cdc.common.types.DataTypes;
import org.apache.flink.cdc.common.types.variant.BinaryVariantInternalBuilder;
import org.junit.jupiter.api.Test;

class VariantITCase extends PipelineTestBase {

    @Test
    void aVariantArrivesAsJsonText() throws IOException {
        String json = "{\"a\":[1,null,\"b\"]}";
        table(
                        "shop.docs",
                        Schema.newBuilder()
                                .physicalColumn("id", DataTypes.INT().notNull())
                                .physicalColumn("doc", DataTypes.VARIANT())
                                .build())
                .put(Map.of("id", 1, "doc", BinaryVariantInternalBuilder.parseJson(json, false)));
        run();

        assertThat(db.query("SELECT DOC FROM SHOP.DOCS")).containsExactly(List.of(json));
    }
}
