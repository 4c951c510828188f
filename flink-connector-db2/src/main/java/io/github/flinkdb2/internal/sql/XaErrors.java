// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.sql;

import java.lang.reflect.Field;
import java.sql.SQLException;
import javax.transaction.xa.XAException;
import org.apache.flink.annotation.Internal;

/** Reads XA's error codes. */
@Internal
public final class XaErrors {

    private XaErrors() {}

    public static boolean isRolledBack(XAException e) {
        return e.errorCode >= XAException.XA_RBBASE && e.errorCode <= XAException.XA_RBEND;
    }

    /** Whether the same call may succeed on a new connection. */
    public static boolean isConnectionLost(XAException e) {
        return e.errorCode == XAException.XAER_RMFAIL
                || e.errorCode == XAException.XA_RETRY
                || SqlFailure.isBehind(e, failure -> failure.kind() == SqlFailure.Kind.CONNECTION);
    }

    /** Converts the error to an SQLException with an SQLSTATE that {@link SqlFailure} knows. */
    public static SQLException toSql(XAException e) {
        String state = isConnectionLost(e) ? "08006" : isRolledBack(e) ? "40000" : "XA000";
        return new SQLException(
                nameOf(e) + (e.getMessage() == null ? "" : ": " + e.getMessage()), state, 0, e);
    }

    public static String nameOf(XAException e) {
        for (Field constant : XAException.class.getFields()) {
            try {
                if (constant.getName().startsWith("XA")
                        && !constant.getName().matches("XA_RB(BASE|END)")
                        && constant.getInt(null) == e.errorCode) {
                    return constant.getName();
                }
            } catch (IllegalAccessException unreadable) {
                throw new IllegalStateException(unreadable);
            }
        }
        return "XA error " + e.errorCode;
    }
}
