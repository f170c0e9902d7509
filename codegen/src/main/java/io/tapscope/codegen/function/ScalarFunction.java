package io.tapscope.codegen.function;

import io.tapscope.registry.kernel.Evaluation;
import io.tapscope.registry.type.Type;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One overload of a function or operator. It gives NULL if an argument is NULL.
 *
 * @param java its source: {@code $0} stands for the lanes of the first argument, {@code $P} for the prepared argument
 *     and {@code e} for the {@link Evaluation}; a bool is a long, 0 or 1
 * @param cost roughly in nanoseconds; cheap conditions are tested first
 * @param preparer if set, it makes one object of the arguments that are not computed for each row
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

    /**
     * Work done once for each thread instead of for each row.
     *
     * @param rowArguments the arguments after so many must be constants
     * @param work throws an {@link IllegalArgumentException}, with a message for the user, if they are unfit
     */
    public record Preparer(Class<?> type, int rowArguments, Function<List<Object>, Object> work) {
        static final Preparer REGEX = new Preparer(Regex.class, 1, values -> new Regex(text(values), false));
        static final Preparer POSIX_REGEX = new Preparer(Regex.class, 1, values -> new Regex(text(values), true));
        static final Preparer LIKE = new Preparer(Like.class, 1, values -> new Like(text(values), false));
        static final Preparer ILIKE = new Preparer(Like.class, 1, values -> new Like(text(values), true));
        static final Preparer NUMBERS = new Preparer(ValueSet.class, 1, ValueSet::ofNumbers);
        static final Preparer NETWORKS = new Preparer(ValueSet.class, 1, ValueSet::ofNetworks);
        static final Preparer STRINGS = new Preparer(ValueSet.class, 1, ValueSet::ofStrings);

        public Object prepare(List<Object> values) {
            return work.apply(values);
        }

        private static String text(List<Object> values) {
            return (String) values.getFirst();
        }
    }

    /** Whether it works on the state of a supergroup. */
    public boolean isStateful() {
        return java.contains("e.state");
    }

    public boolean canGiveNull() {
        return form == Form.FALLIBLE || form == Form.PARTIAL;
    }

    /** How many arguments are computed for each row. */
    public int rowArguments() {
        return preparer == null ? parameters.size() : preparer.rowArguments();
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
