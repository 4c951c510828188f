// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.commit.xa;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.flinkdb2.internal.model.StoredFormats;
import io.github.flinkdb2.internal.runtime.commit.Db2CommittableSerializer;
import io.github.flinkdb2.internal.sql.TableName;
import io.github.flinkdb2.xa.Db2Committable;
import java.io.IOException;
import java.util.HexFormat;
import javax.transaction.xa.Xid;
import org.junit.jupiter.api.Test;

/** Xids stay in Db2, and committables in savepoints, across upgrades. */
class StoredBranchTest {
    private static final BranchId BRANCH =
            new BranchId("sh\u00f6p", 3, StoredFormats.ATTEMPT, 258, 41);
    private static final Db2Committable COMMITTABLE =
            new Db2Committable(new PreparedBranch(BRANCH, new TableName("APP", "MARKS"), 257));
    private static final String GLOBAL_PART =
            "01"
                    + "00112233445566778899aabbccddeeff"
                    + "0000000000000102"
                    + "00000003"
                    + "0000000000000029";

    private final Db2CommittableSerializer serializer = new Db2CommittableSerializer();

    private record DriverXid(
            int getFormatId, byte[] getGlobalTransactionId, byte[] getBranchQualifier)
            implements Xid {}

    private static Xid xid(int format, String globalPart) {
        return new DriverXid(
                format, HexFormat.of().parseHex(globalPart), HexFormat.of().parseHex("7368c3b670"));
    }

    @Test
    void anXidOfVersion1IsReadByContent() {
        BranchId read = BranchId.decode(xid(0x46444232, GLOBAL_PART)).orElseThrow();

        assertThat(read).isEqualTo(BRANCH).usingRecursiveComparison().isEqualTo(BRANCH);
        assertThat(HexFormat.of().formatHex(BRANCH.getGlobalTransactionId()))
                .isEqualTo(GLOBAL_PART);
    }

    @Test
    void theXidsOfOthersAreNotOurs() {
        assertThat(BranchId.decode(xid(1, GLOBAL_PART))).isEmpty();
        assertThat(BranchId.decode(xid(0x46444232, "01"))).isEmpty();
        assertThat(BranchId.decode(xid(0x46444232, "02" + GLOBAL_PART.substring(2)))).isEmpty();
    }

    @Test
    void readsACommittableOfVersion1() throws IOException {
        assertThat(serializer.deserialize(1, StoredFormats.fixture("committable-v1.bin")))
                .usingRecursiveComparison()
                .isEqualTo(COMMITTABLE);
    }

    @Test
    void writesTheBytesOfItsVersion() throws IOException {
        assertThat(serializer.serialize(COMMITTABLE))
                .isEqualTo(
                        StoredFormats.fixture("committable-v" + serializer.getVersion() + ".bin"));
    }

    @Test
    void aStagedCommittableKeepsVersion2() throws IOException {
        byte[] fixture = StoredFormats.fixture("committable-v2-staged.bin");
        Db2Committable read = serializer.deserialize(2, fixture);

        assertThat(read.pending)
                .hasToString("APP.STAGED of " + StoredFormats.ATTEMPT + " up to row 258");
        assertThat(serializer.serialize(read)).isEqualTo(fixture);
    }

    @Test
    void refusesALaterVersion() {
        assertThatThrownBy(() -> serializer.deserialize(99, new byte[0]))
                .hasMessageContaining("format version 99");
    }
}
