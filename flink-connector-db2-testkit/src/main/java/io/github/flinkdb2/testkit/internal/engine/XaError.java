// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.testkit.internal.engine;

import io.github.flinkdb2.testkit.internal.sql.SqlCode;
import java.sql.SQLException;
import javax.transaction.xa.XAException;
import org.apache.flink.annotation.Internal;

/** Carries an XA error through code that throws only SQLException. */
@Internal
public final class XaError extends SQLException {

    private static final long serialVersionUID = 1L;

    final int xaCode;

    public XaError(int xaCode, String detail) {
        super("XA error " + xaCode + ": " + detail, SqlCode.XA_ERROR.state, SqlCode.XA_ERROR.code);
        this.xaCode = xaCode;
    }

    public static XAException toXaException(SQLException e) {
        XAException xa = new XAException(e.getMessage());
        if (e instanceof XaError) {
            xa.errorCode = ((XaError) e).xaCode;
        } else {
            boolean lost = SqlCode.CONNECTION_LOST.is(e) || SqlCode.CLOSED.is(e);
            xa.errorCode = lost ? XAException.XAER_RMFAIL : XAException.XAER_RMERR;
            xa.initCause(e);
        }
        return xa;
    }
}
