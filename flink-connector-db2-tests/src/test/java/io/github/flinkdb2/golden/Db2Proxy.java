// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.golden;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.sql.DataSource;

/**
 * Adds what the embedded test database lacks. It records the commands given to ADMIN_CMD, and its
 * catalog shows a table named ALIAS as an alias and one named LATIN1 in that code page.
 */
final class Db2Proxy {

    private static final int LATIN1_CODE_PAGE = 819;
    private static final Map<String, List<String>> COMMANDS = new ConcurrentHashMap<>();

    private Db2Proxy() {}

    static List<String> adminCommands(String url) {
        return COMMANDS.computeIfAbsent(url, unused -> new CopyOnWriteArrayList<>());
    }

    static DataSource dataSource(String url) {
        return proxy(
                DataSource.class,
                (self, method, args) ->
                        method.getName().equals("getConnection")
                                ? connection(url, DriverManager.getConnection(url))
                                : null);
    }

    private static Connection connection(String url, Connection real) {
        return proxy(
                Connection.class,
                (self, method, args) -> {
                    Object result = call(real, method, args);
                    return result instanceof PreparedStatement prepared
                            ? statement(url, (String) args[0], prepared)
                            : result;
                });
    }

    private static PreparedStatement statement(String url, String sql, PreparedStatement real) {
        Map<Object, Object> parameters = new HashMap<>();
        return proxy(
                PreparedStatement.class,
                (self, method, args) -> {
                    if (method.getName().startsWith("set") && args.length > 1) {
                        parameters.put(args[0], args[1]);
                    } else if (method.getName().startsWith("execute")
                            && sql.contains("ADMIN_CMD")) {
                        adminCommands(url).add((String) parameters.get(1));
                    }
                    Object result = call(real, method, args);
                    return result instanceof ResultSet rows && sql.contains("SYSCAT.")
                            ? catalogRows(sql, Objects.toString(parameters.get(2)), rows)
                            : result;
                });
    }

    private static ResultSet catalogRows(String sql, String table, ResultSet real) {
        return proxy(
                ResultSet.class,
                (self, method, args) -> {
                    String asked = method.getName();
                    if (asked.startsWith("get") && args != null) {
                        asked =
                                args[0] instanceof Integer column
                                        ? real.getMetaData().getColumnLabel(column)
                                        : (String) args[0];
                    }
                    return switch (table + " " + asked) {
                        case "ALIAS next" -> !sql.contains("SYSCAT.COLUMNS") && real.next();
                        case "ALIAS TYPE" -> "A";
                        case "LATIN1 CODEPAGE" -> LATIN1_CODE_PAGE;
                        default -> call(real, method, args);
                    };
                });
    }

    private static Object call(Object real, Method method, Object[] args) throws Throwable {
        try {
            return method.invoke(real, args);
        } catch (InvocationTargetException e) {
            throw e.getCause();
        }
    }

    private static <T> T proxy(Class<T> type, InvocationHandler handler) {
        return type.cast(
                Proxy.newProxyInstance(
                        Db2Proxy.class.getClassLoader(), new Class<?>[] {type}, handler));
    }
}
