// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.mysql;

import static java.util.Objects.requireNonNull;

import io.debezium.relational.Table;
import io.debezium.relational.TableId;
import io.github.flinkdb2.error.BadInputException;
import io.github.flinkdb2.internal.config.TableMatcher;
import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.cdc.connectors.mysql.source.MySqlSource;
import org.apache.flink.cdc.connectors.mysql.source.assigners.state.PendingSplitsState;
import org.apache.flink.cdc.connectors.mysql.source.config.MySqlSourceConfig;
import org.apache.flink.cdc.connectors.mysql.source.split.MySqlBinlogSplit;
import org.apache.flink.cdc.connectors.mysql.source.split.MySqlSplit;
import org.apache.flink.cdc.connectors.mysql.table.StartupMode;
import org.apache.flink.table.catalog.ObjectPath;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Wraps Flink CDC's enumerator. It hides tables without a key from that enumerator, and moves the
 * binlog split to the {@link BinlogBaseline}.
 *
 * <p>Flink CDC assigns the binlog only after a checkpoint that follows the last chunk. So no change
 * from the binlog overtakes a snapshot row that another subtask read.
 */
final class MySqlEnumerator implements SplitEnumerator<MySqlSplit, EnumeratorState> {
    private static final Logger LOG = LoggerFactory.getLogger(MySqlEnumerator.class);

    private final MySqlSettings settings;
    private final SplitEnumeratorContext<MySqlSplit> context;
    private final @Nullable EnumeratorState restored;
    private final List<String> keylessTables = new ArrayList<>();
    private @Nullable BinlogBaseline baseline;
    private @Nullable SplitEnumerator<MySqlSplit, PendingSplitsState> flinkCdc;

    MySqlEnumerator(
            MySqlSettings settings,
            SplitEnumeratorContext<MySqlSplit> context,
            @Nullable EnumeratorState restored) {
        this.settings = settings;
        this.context = context;
        this.restored = restored;
    }

    /** Connects to MySQL here, because the constructor runs on the JobManager's main thread. */
    @Override
    public void start() {
        try (MySqlSession mysql = new MySqlSession(settings)) {
            BinlogBaseline now = BinlogBaseline.take(mysql);
            baseline = restored == null ? now : restored.baseline;
            MySqlSource<MySqlEvent> source = sourceOf(now.tables());
            if (restored == null) {
                flinkCdc = source.createEnumerator(startingAtBaseline());
            } else {
                refuseAddedTables(restored, now.tables());
                Set<TableId> existing = new HashSet<>(mysql.tables());
                PendingSplitsState splits = DroppedTables.forget(restored.splits, existing);
                flinkCdc = source.restoreEnumerator(startingAtBaseline(), splits);
            }
            flinkCdc.start();
        } catch (SQLException e) {
            throw MySqlErrors.explain(e);
        }
    }

    private MySqlSource<MySqlEvent> sourceOf(List<Table> tables) {
        MySqlSource<MySqlEvent> source = settings.flinkCdcSource(new BinlogDecoder(settings));
        StringBuilder regex = new StringBuilder();
        for (Table table : tables) {
            TableId id = table.id();
            List<String> key = settings.selection().keyOf(table);
            if (key.isEmpty()) {
                LOG.warn(TableSelection.keylessWarning(id));
                keylessTables.add(id.toString());
                regex.append("(?!(?-i)").append(Pattern.quote(id.toString())).append("$)");
                continue;
            }
            String chunkKey =
                    settings.chunkKey(id.toString())
                            .orElse(table.primaryKeyColumns().isEmpty() ? key.get(0) : null);
            if (chunkKey != null) {
                ObjectPath path =
                        new ObjectPath(Pattern.quote(id.catalog()), Pattern.quote(id.table()));
                source.getConfigFactory().chunkKeyColumn(path, chunkKey);
            }
        }
        source.getConfigFactory()
                .tableList(MySqlSettings.asListItem(regex + settings.selection().regex()));
        return source;
    }

    /** A table newly added to the file would lack its older rows, unless it gets a snapshot. */
    private void refuseAddedTables(EnumeratorState before, List<Table> tables) {
        MySqlSourceConfig config = settings.config();
        if (config.isScanNewlyAddedTableEnabled() || config.getStartupOptions().isStreamOnly()) {
            return;
        }
        TableMatcher selected = new TableMatcher(before.selectionRegex, Pattern.CASE_INSENSITIVE);
        List<String> added = new ArrayList<>();
        for (Table table : tables) {
            String name = table.id().toString();
            boolean wasSelected = selected.matches(io.github.flinkdb2.change.TableId.of(name));
            boolean wasKeyless = before.keylessTables.contains(name);
            if (!wasSelected || (wasKeyless && settings.selection().namedKey(name).isPresent())) {
                added.add(name);
            }
        }
        if (!added.isEmpty()) {
            Collections.sort(added);
            throw new BadInputException(
                    String.format(
                            "The file now syncs %s, which the checkpoint has no snapshot of. Set"
                                + " %s: true to take one, or start again without the checkpoint.",
                            added, MySqlSettings.NEW_TABLES));
        }
    }

    /** Returns a proxy, since the context's other methods differ between versions of Flink. */
    @SuppressWarnings("unchecked")
    private SplitEnumeratorContext<MySqlSplit> startingAtBaseline() {
        StartupMode mode = settings.config().getStartupOptions().startupMode;
        ClassLoader loader = getClass().getClassLoader();
        Class<?>[] interfaces = {SplitEnumeratorContext.class};
        InvocationHandler handler = (proxy, method, arguments) -> forward(method, arguments, mode);
        return (SplitEnumeratorContext<MySqlSplit>)
                Proxy.newProxyInstance(loader, interfaces, handler);
    }

    private Object forward(Method method, Object[] arguments, StartupMode mode) throws Throwable {
        if (method.getName().equals("assignSplit") && arguments[0] instanceof MySqlBinlogSplit) {
            arguments[0] = requireNonNull(baseline).applyTo((MySqlBinlogSplit) arguments[0], mode);
        }
        try {
            return method.invoke(context, arguments);
        } catch (InvocationTargetException e) {
            throw e.getTargetException();
        }
    }

    private SplitEnumerator<MySqlSplit, PendingSplitsState> started() {
        return requireNonNull(flinkCdc, "The enumerator did not start.");
    }

    @Override
    public EnumeratorState snapshotState(long checkpointId) throws Exception {
        return new EnumeratorState(
                SteadyCheckpoint.of(started(), checkpointId),
                requireNonNull(baseline),
                settings.selection().regex(),
                keylessTables);
    }

    @Override
    public void handleSplitRequest(int subtask, @Nullable String hostname) {
        started().handleSplitRequest(subtask, hostname);
    }

    @Override
    public void addSplitsBack(List<MySqlSplit> splits, int subtask) {
        started().addSplitsBack(splits, subtask);
    }

    @Override
    public void addReader(int subtask) {
        started().addReader(subtask);
    }

    @Override
    public void handleSourceEvent(int subtask, SourceEvent event) {
        started().handleSourceEvent(subtask, event);
    }

    @Override
    public void notifyCheckpointComplete(long checkpointId) throws Exception {
        started().notifyCheckpointComplete(checkpointId);
    }

    @Override
    public void close() throws IOException {
        if (flinkCdc != null) {
            flinkCdc.close();
        }
    }
}
