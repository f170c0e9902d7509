package io.tapscope.appliance.cli;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Turns the first Ctrl-C or SIGTERM into an action, so that a command can end in order; a second one kills as usual. A
 * shutdown hook could not choose the exit status, and would race with those of libraries.
 */
final class Signals implements AutoCloseable {
    private final Map<Object, Object> formerHandlers = new HashMap<>();
    private final Method handle;

    /** It goes by reflection only because javac warns of these classes, with no way to say that they are meant. */
    Signals(Runnable action) {
        try {
            Class<?> signalType = Class.forName("sun.misc.Signal");
            Class<?> handlerType = Class.forName("sun.misc.SignalHandler");
            handle = signalType.getMethod("handle", signalType, handlerType);
            InvocationHandler onSignal = (_, method, arguments) -> {
                if (method.getDeclaringClass() == Object.class) {
                    return method.invoke(this, arguments);
                }
                close();
                action.run();
                return null;
            };
            Object handler =
                    Proxy.newProxyInstance(Signals.class.getClassLoader(), new Class<?>[] {handlerType}, onSignal);
            for (String name : List.of("INT", "TERM")) {
                install(signalType.getConstructor(String.class).newInstance(name), handler);
            }
        } catch (ReflectiveOperationException failure) {
            throw new IllegalStateException("cannot handle signals", failure);
        }
    }

    @Override
    public synchronized void close() {
        try {
            for (Map.Entry<Object, Object> former : formerHandlers.entrySet()) {
                handle.invoke(null, former.getKey(), former.getValue());
            }
            formerHandlers.clear();
        } catch (ReflectiveOperationException failure) {
            throw new IllegalStateException("cannot handle signals", failure);
        }
    }

    private synchronized void install(Object signal, Object handler) throws ReflectiveOperationException {
        formerHandlers.put(signal, handle.invoke(null, signal, handler));
    }
}
