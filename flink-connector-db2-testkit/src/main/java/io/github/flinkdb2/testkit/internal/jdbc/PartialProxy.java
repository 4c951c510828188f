// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.testkit.internal.jdbc;

import static java.util.Objects.requireNonNull;

import io.github.flinkdb2.testkit.internal.sql.H2Errors;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/**
 * Implements one of JDBC's large interfaces in part. A call goes to the target's public method of
 * the same signature, or else to H2's object. If there is neither, the call is unsupported.
 */
@Internal
public final class PartialProxy implements InvocationHandler {

    private static final Map<Class<?>, Map<Method, Optional<Method>>> METHODS =
            new ConcurrentHashMap<>();

    private final Object target;
    private final @Nullable Object fallback;
    private final Map<Method, Optional<Method>> methods;

    private PartialProxy(Object target, @Nullable Object fallback) {
        this.target = target;
        this.fallback = fallback;
        this.methods =
                METHODS.computeIfAbsent(target.getClass(), type -> new ConcurrentHashMap<>());
    }

    public static <T> T of(Class<T> type, Object target, @Nullable Object fallback) {
        ClassLoader loader = PartialProxy.class.getClassLoader();
        PartialProxy handler = new PartialProxy(target, fallback);
        return type.cast(Proxy.newProxyInstance(loader, new Class<?>[] {type}, handler));
    }

    @Override
    public @Nullable Object invoke(Object proxy, Method method, Object[] arguments)
            throws Throwable {
        if (method.getDeclaringClass() == Object.class && method.getName().equals("equals")) {
            return proxy == arguments[0];
        }
        Optional<Method> own = methods.computeIfAbsent(method, this::find);
        if (own.isEmpty() && fallback == null) {
            return unimplemented(proxy, method, arguments);
        }
        try {
            return own.isPresent()
                    ? own.get().invoke(target, arguments)
                    : method.invoke(fallback, arguments);
        } catch (InvocationTargetException e) {
            Throwable cause = requireNonNull(e.getCause());
            throw cause instanceof SQLException ? H2Errors.toDb2((SQLException) cause) : cause;
        }
    }

    private static @Nullable Object unimplemented(Object proxy, Method method, Object[] arguments)
            throws SQLException {
        switch (method.getName()) {
            case "getWarnings":
            case "clearWarnings":
                return null;
            case "isWrapperFor":
                return ((Class<?>) arguments[0]).isInstance(proxy);
            default:
                throw new SQLFeatureNotSupportedException(
                        "The stand-in for Db2 does not support " + method);
        }
    }

    private Optional<Method> find(Method wanted) {
        try {
            Method method =
                    target.getClass().getMethod(wanted.getName(), wanted.getParameterTypes());
            method.trySetAccessible();
            return Optional.of(method);
        } catch (NoSuchMethodException e) {
            return Optional.empty();
        }
    }
}
