// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.cdc;

import io.github.flinkdb2.error.BadInputException;
import io.github.flinkdb2.internal.jdbc.Db2Access;
import io.github.flinkdb2.internal.schema.ShapePlanner;
import io.github.flinkdb2.internal.sql.TableName;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.apache.flink.api.common.TaskInfo;
import org.apache.flink.api.common.state.BroadcastState;
import org.apache.flink.api.common.typeutils.base.LongSerializer;
import org.apache.flink.api.common.typeutils.base.StringSerializer;
import org.apache.flink.cdc.common.event.TableId;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Counts each table's destructive changes in the stream, and compares the count with the {@link
 * DdlJournal}. If Db2 is ahead, the table's events up to that change are already committed. They
 * must not be written again: they would bring back what was dropped, and Flink CDC replays a
 * renamed column as null.
 */
final class DdlProgress implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(DdlProgress.class);
    private static final String RUN = "run";

    private final TaskInfo task;
    private final Db2Access db2;
    private final ShapePlanner names;
    private final DdlJournal journal;

    /** Identifies the job from its first start on, even if its Flink job id changes. */
    private final String run;

    /** The Db2 table of each source table. All three maps name a Db2 table by its SQL name. */
    private final BroadcastState<String, String> targets;

    private final BroadcastState<String, Long> changesSeen;
    private final Map<String, Long> aheadInDb2 = new HashMap<>();

    DdlProgress(
            PipelineSettings settings,
            StateInitializationContext context,
            TaskInfo task,
            String newRun)
            throws Exception {
        this.task = task;
        StringSerializer text = StringSerializer.INSTANCE;
        this.targets = VersionedStates.open(context, "targets", text, text);
        this.changesSeen =
                VersionedStates.open(context, "destructive-changes", text, LongSerializer.INSTANCE);
        BroadcastState<String, String> job = VersionedStates.open(context, "job", text, text);
        if (!job.contains(RUN)) {
            UUID id = UUID.nameUUIDFromBytes(newRun.getBytes(StandardCharsets.UTF_8));
            job.put(RUN, id.toString());
        }
        this.run = job.get(RUN);
        this.db2 = new Db2Access(settings.config());
        try {
            this.names = new ShapePlanner(db2);
            this.journal = new DdlJournal(db2, settings.journalTable());
            compareWithJournal(context.isRestored());
        } finally {
            db2.connection().disconnect();
        }
    }

    private void compareWithJournal(boolean restored) throws Exception {
        Map<String, Long> lastChanges = journal.restart(run, task.getIndexOfThisSubtask());
        for (Map.Entry<String, Long> recorded : lastChanges.entrySet()) {
            String target = recorded.getKey();
            if (!restored) {
                // With no checkpoint, the source may start later and never repeat the change.
                throw new BadInputException(
                        "The job restarted before its first checkpoint, but has already dropped,"
                                + " renamed or emptied something in "
                                + target
                                + ". Start the pipeline anew, from a snapshot or from an offset"
                                + " after that change.");
            } else if (seen(target) < recorded.getValue()) {
                LOG.info(
                        "{} was changed after the restored checkpoint. Its events up to that change"
                                + " are committed, and are skipped.",
                        target);
                aheadInDb2.put(target, recorded.getValue());
            }
        }
    }

    boolean isAheadInDb2(TableId table) {
        return !aheadInDb2.isEmpty() && isAheadInDb2(targetOf(table));
    }

    boolean isAheadInDb2(TableName target) {
        return aheadInDb2.containsKey(target.sql());
    }

    void register(TableId table) throws Exception {
        targets.put(table.identifier(), targetOf(table).sql());
    }

    /** Counts a destructive change even if it is not applied, since the settings may change. */
    void count(TableId table) throws Exception {
        String target = targetOf(table).sql();
        changesSeen.put(target, seen(target) + 1);
        aheadInDb2.remove(target, seen(target));
    }

    /**
     * Refuses a destructive change to a Db2 table that several source tables share. Flink CDC
     * guards the tables that its routes merge, but not those that the table-name option merges.
     */
    void checkIsOnlySource(TableId table) throws Exception {
        TableName target = targetOf(table);
        for (Map.Entry<String, String> other : targets.entries()) {
            if (other.getValue().equals(target.sql())
                    && !other.getKey().equals(table.identifier())) {
                throw new BadInputException(
                        String.format(
                                "A drop, rename or truncate in %s would destroy the data of %s,"
                                    + " which also goes to %s. Merge the tables with one route in"
                                    + " place of table-name, or list the change under"
                                    + " exclude.schema.changes.",
                                table, other.getKey(), target));
            }
        }
    }

    /** Records that this writer has committed all rows before the change that was counted last. */
    void arrive(TableId table) throws Exception {
        TableName target = targetOf(table);
        int writers = task.getNumberOfParallelSubtasks();
        journal.arrive(target, run, seen(target.sql()), task.getIndexOfThisSubtask(), writers);
        db2.connection().disconnect();
    }

    private long seen(String target) throws Exception {
        return Objects.requireNonNullElse(changesSeen.get(target), 0L);
    }

    private TableName targetOf(TableId table) {
        return names.targetOf(RecordLayout.idOf(table));
    }

    @Override
    public void close() {
        db2.close();
    }
}
