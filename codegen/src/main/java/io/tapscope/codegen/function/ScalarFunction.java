package io.tapscope.codegen.function;

import static java.util.stream.Collectors.joining;

import io.tapscope.registry.kernel.Evaluation;
import io.tapscope.registry.type.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One overload of a function or operator. It gives NULL if an argument is NULL.
 *
 * @param java its source: {@code $0} stands for the lanes of the first argument, {@code $P} for the prepared argument
 *     and {@code e} for the {@link Evaluation}; a bool is a long, 0 or 1
 * @param cost roughly in nanoseconds; cheap conditions are tested first
 * @param preparer if set, the arguments from the last parameter on must be constants, and become one object
 */
public record ScalarFunction(
        String name,
        List<Type> parameters,
        Type result,
        Form form,
        String java,
        int cost,
        @Nullable Preparer preparer) {
    /** How the source gives its result. */
    public enum Form {
        /** As its value. */
        PLAIN,
        /** In the lanes of the {@link Evaluation}, always. */
        LANES,
        /** In those lanes if it is true; otherwise the result is NULL. */
        FALLIBLE,
        /** Like {@link #FALLIBLE}, but a row without a result is dropped, as in Gigascope. */
        PARTIAL
    }

    /** Work done once for each thread instead of for each row. */
    public enum Preparer {
        REGEX("Regex"),
        POSIX_REGEX("Regex"),
        LIKE("Like"),
        ILIKE("Like"),
        NUMBERS("ValueSet"),
        NETWORKS("ValueSet"),
        STRINGS("ValueSet");

        private final String className;

        Preparer(String className) {
            this.className = className;
        }

        public String className() {
            return className;
        }

        /** Throws an {@link IllegalArgumentException}, with a message for the user, if the values are unfit. */
        public Object prepare(List<Object> values) {
            return switch (this) {
                case REGEX, POSIX_REGEX -> new Regex((String) values.getFirst(), this == POSIX_REGEX);
                case LIKE, ILIKE -> new Like((String) values.getFirst(), this == ILIKE);
                case NUMBERS -> ValueSet.ofNumbers(values);
                case NETWORKS -> ValueSet.ofNetworks(values);
                case STRINGS -> ValueSet.ofStrings(values);
            };
        }
    }

    public boolean canGiveNull() {
        return form == Form.FALLIBLE || form == Form.PARTIAL;
    }

    /** How many arguments are computed for each row. */
    public int rowArguments() {
        return parameters.size() - (preparer == null ? 0 : 1);
    }

    public String signature() {
        return parameters.stream().map(Type::toString).collect(joining(", ", name + "(", ")"));
    }

    /** Each is made once, by the table. */
    @Override
    @SuppressWarnings("ReferenceEquality")
    public boolean equals(@Nullable Object other) {
        return this == other;
    }

    @Override
    public int hashCode() {
        return name.hashCode();
    }
}
