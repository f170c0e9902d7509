package io.tapscope.codegen.function;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.tapscope.registry.memory.Memory;
import io.tapscope.registry.type.IpAddress;
import io.tapscope.registry.type.Type;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Stream;

/**
 * Makes functions of the static methods of a plug-in. Generated code calls them directly, by way of the converters
 * here.
 */
public final class JavaMethods {
    private static final int COST = 100;
    private static final Map<Class<?>, Type> TYPES = Map.of(
            long.class, Type.INT,
            Long.class, Type.INT,
            double.class, Type.FLOAT,
            Double.class, Type.FLOAT,
            boolean.class, Type.BOOL,
            Boolean.class, Type.BOOL,
            String.class, Type.STRING,
            byte[].class, Type.STRING,
            IpAddress.class, Type.IP);

    private JavaMethods() {}

    /** Throws an {@link IllegalArgumentException} if GSQL cannot call it. */
    public static ScalarFunction functionOf(Method method) {
        Class<?> owner = method.getDeclaringClass();
        if (method.getParameterCount() == 0
                || !Modifier.isPublic(owner.getModifiers())
                || !TYPES.containsKey(method.getReturnType())
                || !TYPES.keySet().containsAll(List.of(method.getParameterTypes()))) {
            throw new IllegalArgumentException(method
                    + " cannot be a function; its class must be public, and it must take and"
                    + " give long, double, boolean, String, byte[] or IpAddress");
        }
        StringJoiner call = new StringJoiner(", ", owner.getCanonicalName() + "." + method.getName() + "(", ")");
        for (int i = 0; i < method.getParameterCount(); i++) {
            call.add(argument(method.getParameterTypes()[i], "$" + i));
        }
        Class<?> result = method.getReturnType();
        boolean plain = result == long.class || result == boolean.class;
        return new ScalarFunction(
                method.getName().toLowerCase(Locale.ROOT),
                Stream.of(method.getParameterTypes())
                        .map(type -> requireNonNull(TYPES.get(type)))
                        .toList(),
                requireNonNull(TYPES.get(result)),
                plain ? ScalarFunction.Form.PLAIN : ScalarFunction.Form.FALLIBLE,
                result == boolean.class
                        ? call + " ? 1L : 0L"
                        : plain ? call.toString() : (result == double.class ? "e.real(" : "e.result(") + call + ")",
                COST,
                null);
    }

    public static byte[] bytes(long text, long length) {
        return Memory.read(text, (int) length);
    }

    public static String string(long text, long length) {
        return new String(bytes(text, length), UTF_8);
    }

    private static String argument(Class<?> type, String lanes) {
        if (type == String.class || type == byte[].class) {
            return JavaMethods.class.getName() + (type == String.class ? ".string(" : ".bytes(") + lanes + ")";
        }
        return type == IpAddress.class
                ? "new " + IpAddress.class.getName() + "(" + lanes + ")"
                : TYPES.get(type) == Type.BOOL ? lanes + " != 0L" : lanes;
    }
}
