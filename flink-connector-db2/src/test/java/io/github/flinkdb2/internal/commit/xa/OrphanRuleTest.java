// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.commit.xa;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkdb2.internal.commit.OrphanRule;
import io.github.flinkdb2.internal.model.StoredFormats;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OrphanRuleTest {
    private static final UUID OWN = UUID.randomUUID();

    private static BranchId old(int subtask, long tag) {
        return new BranchId("p", subtask, StoredFormats.ATTEMPT, 1, tag);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 6})
    void eachOrphanHasOneOwnerAndRestoredBranchesHaveNone(int parallelism) {
        List<OrphanRule> rules =
                IntStream.range(0, parallelism)
                        .mapToObj(subtask -> new OrphanRule(OWN, subtask, parallelism))
                        .toList();
        for (int subtask = 0; subtask < 4; subtask++) {
            BranchId afterBarrier = old(subtask, 10);
            BranchId inCheckpoint = old(subtask, 9);

            assertThat(rules).filteredOn(rule -> rule.isOrphanAtStart(afterBarrier, 10)).hasSize(1);
            assertThat(rules).noneMatch(rule -> rule.isOrphanAtStart(inCheckpoint, 10));
        }
    }

    @Test
    void laterScansSpareTheAttemptItselfAndItsSuccessor() {
        OrphanRule rule = new OrphanRule(OWN, 0, 1);

        assertThat(rule.isOrphanLater(old(0, 10), 11)).isTrue();
        assertThat(rule.isOrphanLater(old(0, 11), 11)).isFalse();
        assertThat(rule.isOrphanLater(new BranchId("p", 0, OWN, 1, 10), 11)).isFalse();
    }
}
