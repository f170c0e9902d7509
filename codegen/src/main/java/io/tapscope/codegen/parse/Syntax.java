package io.tapscope.codegen.parse;

import io.tapscope.registry.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** An expression as written. Operators and predicates are calls, named by their symbol or in capitals. */
public sealed interface Syntax {
    Span span();

    /** The value is held as in a plan's constant, and is null for NULL. */
    record Literal(Span span, Type type, @Nullable Object value) implements Syntax {}

    record Name(Span span, @Nullable String qualifier, String name) implements Syntax {}

    /** {@code $name}. */
    record Parameter(Span span, String name) implements Syntax {}

    /** {@code @name}, a property of the packet's interface. */
    record Property(Span span, @Nullable String qualifier, String name) implements Syntax {}

    /** {@code #name}, the text of an option. */
    record Option(Span span, String name) implements Syntax {}

    /** {@code *} or {@code name.*} in a select list, or {@code *} as the argument of count. */
    record Star(Span span, @Nullable String qualifier) implements Syntax {}

    /** {@code call OVER (PARTITION BY partition ORDER BY order WITHIN within)}. */
    record Over(
            Span span,
            Call call,
            List<Syntax> partition,
            @Nullable Syntax order,
            @Nullable Syntax within) implements Syntax {}

    /** Whether this or an expression within it passes a test. */
    default boolean contains(Predicate<Syntax> test) {
        List<Syntax> parts = new ArrayList<>();
        if (this instanceof Call call) {
            parts.addAll(call.arguments());
            parts.addAll(call.filter() == null ? List.of() : List.of(call.filter()));
        } else if (this instanceof Over over) {
            parts.addAll(over.call().arguments());
            parts.addAll(over.partition());
        }
        return test.test(this) || parts.stream().anyMatch(part -> part.contains(test));
    }

    /** The operands of AND, or else just this. */
    default List<Syntax> conjuncts() {
        return this instanceof Call call && call.name().equals("AND")
                ? call.arguments().stream()
                        .flatMap(part -> part.conjuncts().stream())
                        .toList()
                : List.of(this);
    }

    record Call(
            Span span,
            String name,
            List<Syntax> arguments,
            boolean distinct,
            @Nullable Syntax filter) implements Syntax {
        public static Call of(Span span, String name, Syntax... arguments) {
            return new Call(span, name, List.of(arguments), false, null);
        }
    }
}
