// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.testkit.internal.engine;

import io.github.flinkdb2.testkit.internal.engine.GlobalTransaction.State;
import io.github.flinkdb2.testkit.internal.storage.H2Storage;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import javax.transaction.xa.XAException;
import javax.transaction.xa.Xid;
import org.apache.flink.annotation.Internal;

/** The unfinished XA transactions of one database. */
@Internal
public final class GlobalTransactions {

    private final DatabaseEngine database;

    /** The oldest transaction comes first. */
    private final Map<XidValue, GlobalTransaction> branches = new LinkedHashMap<>();

    GlobalTransactions(DatabaseEngine database) {
        this.database = database;
    }

    /** Adopts the prepared transactions of an earlier process, or of another H2 client. */
    synchronized void adoptInDoubt() throws SQLException {
        H2Storage storage = database.storage;
        String query = "SELECT TRANSACTION_NAME FROM INFORMATION_SCHEMA.IN_DOUBT";
        for (String name :
                storage.shared(() -> storage.admin.query(row -> row.getString(1), query))) {
            XidValue id = XidValue.parse(name).orElse(null);
            if (id != null && !branches.containsKey(id)) {
                UnitOfWork work = UnitOfWork.inDoubt(database, name);
                branches.put(id, new GlobalTransaction(id, work, State.PREPARED, 0));
            }
        }
    }

    public synchronized GlobalTransaction start(XidValue id, int timeoutSeconds)
            throws SQLException {
        if (!id.isValid()) {
            throw new XaError(XAException.XAER_INVAL, id.toString());
        }
        if (find(id).isPresent()) {
            throw new XaError(XAException.XAER_DUPID, id.toString());
        }
        GlobalTransaction branch =
                new GlobalTransaction(id, new UnitOfWork(database), State.ACTIVE, timeoutSeconds);
        branches.put(id, branch);
        return branch;
    }

    public synchronized Optional<GlobalTransaction> find(XidValue id) {
        return Optional.ofNullable(branches.get(id))
                .filter(branch -> branch.state() != State.FINISHED);
    }

    public GlobalTransaction get(XidValue id) throws SQLException {
        expire();
        return find(id).orElseThrow(() -> new XaError(XAException.XAER_NOTA, id.toString()));
    }

    public List<Xid> inDoubt() throws SQLException {
        if (database.storage.location.isServer()) {
            adoptInDoubt();
        }
        return unfinished().stream()
                .filter(branch -> branch.state() == State.PREPARED)
                .map(branch -> branch.id)
                .collect(Collectors.toList());
    }

    /**
     * Rolls back the ended transactions whose timeout has passed. There is no timer, so all code
     * that could observe such a transaction calls this first.
     */
    public void expire() throws SQLException {
        for (GlobalTransaction branch : unfinished()) {
            branch.expireIfDue();
        }
    }

    public synchronized List<GlobalTransaction> unfinished() {
        branches.values().removeIf(branch -> branch.state() == State.FINISHED);
        return new ArrayList<>(branches.values());
    }
}
