// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.schema;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkdb2.internal.sql.TableName;
import org.junit.jupiter.api.Test;

class SaveModesTest {

    /** With another id, a job restored under a later release would empty its tables again. */
    @Test
    void theIdOfAClaimNeverChanges() {
        assertThat(SaveModes.claimId("token/job", new TableName("APP", "É").sql()))
                .isEqualTo("25e1bb87-88b2-3593-ac72-91f67c1258e6");
    }
}
