package io.tapscope.codegen.generate;

import static java.util.Objects.requireNonNull;

import io.tapscope.capture.field.PacketBatch;
import io.tapscope.codegen.function.Addresses;
import io.tapscope.codegen.function.Arithmetic;
import io.tapscope.codegen.function.Bits;
import io.tapscope.codegen.function.Bytes;
import io.tapscope.codegen.function.Strings;
import io.tapscope.codegen.parse.QueryException;
import io.tapscope.codegen.parse.QueryLimits;
import io.tapscope.codegen.parse.Span;
import io.tapscope.registry.kernel.Condition;
import io.tapscope.registry.kernel.Evaluation;
import io.tapscope.registry.kernel.Grouper;
import io.tapscope.registry.kernel.Selector;
import io.tapscope.registry.memory.Memory;
import io.tapscope.registry.memory.StringArena;
import io.tapscope.registry.state.Hashing;
import io.tapscope.registry.tuple.Batch;
import io.tapscope.registry.tuple.TupleBatch;
import io.tapscope.registry.type.Type;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.Supplier;
import org.codehaus.commons.compiler.CompileException;
import org.codehaus.commons.compiler.InternalCompilerException;
import org.codehaus.janino.SimpleCompiler;
import org.jspecify.annotations.Nullable;

/**
 * Compiles generated classes, and keeps the latest by their source. Queries of one shape thus share their code, which
 * is also optimised only once. Any thread may call it.
 */
public final class ClassCache {
    private static final int CLASS_FILE_TARGET = 8;
    private static final int MOST_KEPT = 512;

    private static final List<Class<?>> IMPORTS = List.of(
            PacketBatch.class,
            Addresses.class,
            Arithmetic.class,
            Bits.class,
            Bytes.class,
            Strings.class,
            Condition.class,
            Evaluation.class,
            Grouper.class,
            Selector.class,
            Memory.class,
            StringArena.class,
            Hashing.class,
            Batch.class,
            TupleBatch.class,
            Type.class);

    private static final ClassCache COMMON = new ClassCache(requireNonNull(ClassCache.class.getClassLoader()));

    private final ClassLoader parent;
    private final LinkedHashMap<String, Object> instances = new LinkedHashMap<>(16, 0.75f, true);

    /** A class as it is written, and then its one instance. */
    static final class Unit<T> implements Supplier<T> {
        private final Class<T> type;
        private final String members;
        private volatile @Nullable T instance;

        Unit(Class<T> type, String members) {
            this.type = type;
            this.members = members;
        }

        @Override
        public T get() {
            return requireNonNull(instance);
        }

        private String name(int place) {
            return type.getSimpleName() + (place + 1);
        }

        private void become(Object compiled) {
            instance = type.cast(compiled);
        }
    }

    private ClassCache(ClassLoader parent) {
        this.parent = parent;
    }

    /**
     * The {@code parent} sees Tapscope's classes and those of the plug-ins. Without those, all runs share one cache.
     */
    public static ClassCache of(ClassLoader parent) {
        return parent.equals(COMMON.parent) ? COMMON : new ClassCache(parent);
    }

    static String sourceOf(List<Unit<?>> units) {
        StringBuilder source = new StringBuilder();
        IMPORTS.forEach(type -> source.append("import ").append(type.getName()).append(";\n"));
        for (int i = 0; i < units.size(); i++) {
            Unit<?> unit = units.get(i);
            source.append("\npublic final class " + unit.name(i) + " implements " + unit.type.getSimpleName() + " {\n")
                    .append(unit.members)
                    .append("}\n");
        }
        return source.toString();
    }

    /** Gives each its instance. If one is too large, the error is shown at {@code span}. */
    synchronized void load(Collection<Unit<?>> units, Span span) {
        List<Unit<?>> missing = new ArrayList<>();
        for (Unit<?> unit : units) {
            Object known = instances.get(unit.members);
            if (known == null) {
                missing.add(unit);
            } else {
                unit.become(known);
            }
        }
        if (missing.isEmpty()) {
            return;
        }
        String source = sourceOf(missing);
        if (source.length() > QueryLimits.MAX_SOURCE_BYTES || !CompilerHeap.suffices(source)) {
            throw new QueryException(
                    span,
                    "a query has at most " + (QueryLimits.MAX_SOURCE_BYTES >> 20)
                            + " MiB of generated code, and less if it is in few expressions; divide it into several");
        }
        ClassLoader loader = compile(source, span);
        for (int i = 0; i < missing.size(); i++) {
            Unit<?> unit = missing.get(i);
            unit.become(instantiate(loader, unit.name(i)));
            instances.put(unit.members, unit.get());
        }
        while (instances.size() > MOST_KEPT) {
            instances.pollFirstEntry();
        }
    }

    private ClassLoader compile(String java, Span span) {
        SimpleCompiler compiler = new SimpleCompiler();
        compiler.setParentClassLoader(parent);
        compiler.setTargetVersion(CLASS_FILE_TARGET);
        try {
            compiler.cook(java);
        } catch (CompileException | InternalCompilerException failure) {
            for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
                if (String.valueOf(cause.getMessage())
                        .matches("(?s).*(grows beyond 64 KB|has grown past JVM limit).*")) {
                    throw new QueryException(span, QueryLimits.tooLargeToCompile());
                }
            }
            throw new IllegalStateException("the code generated for this query is wrong: " + span.text(), failure);
        }
        return compiler.getClassLoader();
    }

    private static Object instantiate(ClassLoader loader, String name) {
        try {
            return loader.loadClass(name).getConstructor().newInstance();
        } catch (ReflectiveOperationException failure) {
            throw new IllegalStateException("cannot load the generated " + name, failure);
        }
    }
}
