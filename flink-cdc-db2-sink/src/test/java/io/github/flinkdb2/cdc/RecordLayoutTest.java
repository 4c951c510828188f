// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.cdc;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkdb2.change.Change;
import java.util.stream.IntStream;
import org.apache.flink.cdc.common.data.RecordData;
import org.apache.flink.cdc.common.data.binary.BinaryStringData;
import org.apache.flink.cdc.common.event.DataChangeEvent;
import org.apache.flink.cdc.common.event.TableId;
import org.apache.flink.cdc.common.schema.Schema;
import org.apache.flink.cdc.common.types.DataTypes;
import org.apache.flink.cdc.common.types.RowType;
import org.apache.flink.cdc.runtime.typeutils.BinaryRecordDataGenerator;
import org.apache.flink.types.RowKind;
import org.junit.jupiter.api.Test;

class RecordLayoutTest {

    @Test
    void aRecordFromBeforeAColumnWasAddedIsReadByItsOwnSchema() {
        TableId table = TableId.parse("ods.orders");
        Schema narrow =
                Schema.newBuilder()
                        .physicalColumn("id", DataTypes.INT())
                        .physicalColumn("note", DataTypes.STRING())
                        .build();
        Schema wide =
                Schema.newBuilder()
                        .physicalColumn("id", DataTypes.INT())
                        .physicalColumn("extra", DataTypes.INT())
                        .physicalColumn("note", DataTypes.STRING())
                        .build();
        RecordData record =
                new BinaryRecordDataGenerator((RowType) narrow.toRowDataType())
                        .generate(new Object[] {1, BinaryStringData.fromString("a")});
        RecordLayout layout = new RecordLayout(table, wide);
        assertThat(layout.canRead(DataChangeEvent.insertEvent(table, record))).isFalse();

        layout.follow(new RecordLayout(table, narrow));

        Change change = layout.changeOf(RowKind.INSERT, record);
        assertThat(IntStream.range(0, 3).mapToObj(change::getValue)).containsExactly(1, null, "a");
    }
}
