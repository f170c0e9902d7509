package io.tapscope.codegen.parse;

import io.tapscope.registry.type.Type;
import java.util.List;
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
