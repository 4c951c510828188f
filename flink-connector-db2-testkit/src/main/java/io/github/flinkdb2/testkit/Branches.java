// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.testkit;

import io.github.flinkdb2.testkit.Branch.State;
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
public final class Branches {

    private final Database database;

    /** The oldest transaction comes first. */
    private final Map<BranchId, Branch> branches = new LinkedHashMap<>();

    Branches(Database database) {
        this.database = database;
    }

    /** Adopts the prepared transactions of an earlier process, or of another H2 client. */
    synchronized void adoptInDoubt() throws SQLException {
        Storage storage = database.storage;
        String query = "SELECT TRANSACTION_NAME FROM INFORMATION_SCHEMA.IN_DOUBT";
        for (String name :
                storage.shared(() -> storage.admin.query(row -> row.getString(1), query))) {
            BranchId id = BranchId.parse(name).orElse(null);
            if (id != null && !branches.containsKey(id)) {
                Transaction work = Transaction.inDoubt(database, name);
                branches.put(id, new Branch(id, work, State.PREPARED, 0));
            }
        }
    }

    public synchronized Branch start(BranchId id, int timeoutSeconds) throws SQLException {
        if (!id.isValid()) {
            throw new XaError(XAException.XAER_INVAL, id.toString());
        }
        if (find(id).isPresent()) {
            throw new XaError(XAException.XAER_DUPID, id.toString());
        }
        Branch branch = new Branch(id, new Transaction(database), State.ACTIVE, timeoutSeconds);
        branches.put(id, branch);
        return branch;
    }

    public synchronized Optional<Branch> find(BranchId id) {
        return Optional.ofNullable(branches.get(id))
                .filter(branch -> branch.state() != State.FINISHED);
    }

    public Branch get(BranchId id) throws SQLException {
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
        for (Branch branch : unfinished()) {
            branch.expireIfDue();
        }
    }

    public synchronized List<Branch> unfinished() {
        branches.values().removeIf(branch -> branch.state() == State.FINISHED);
        return new ArrayList<>(branches.values());
    }
}
